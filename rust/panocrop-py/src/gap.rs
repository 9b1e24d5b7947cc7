//! `panocrop._core.gap`.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod gap {}
