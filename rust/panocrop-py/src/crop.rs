//! `panocrop._core.crop`.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod crop {}
