//! `panocrop._core`: thin bindings under the Python package, which documents and checks arguments.

mod arrays;
mod call;
mod crop;
mod errors;
mod fill;
mod gap;
mod panorama;
mod plugin;
mod quality;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        call::Call,
        crop::crop,
        fill::{Engine, fill},
        gap::gap,
        quality::quality,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
