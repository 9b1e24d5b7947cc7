//! `panocrop._core`: thin bindings under the Python package, which documents and checks arguments.

mod arrays;
mod call;
mod crop;
mod errors;
mod gap;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{call::Call, crop::crop, gap::gap};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
