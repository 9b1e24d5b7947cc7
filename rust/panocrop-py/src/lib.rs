//! `panocrop._core`: converts arrays and options, and calls the crate. It decides nothing.

mod arrays;
mod backend;
mod call;
mod crop;
mod edits;
mod errors;
mod extend;
mod gap;
mod layout;
mod mapping;
mod memory;
mod notes;
mod options;
mod pipeline;
mod plain;
mod plugin;
mod quality;
mod scene;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        call::Call,
        crop::crop,
        edits::edits,
        extend::extend,
        gap::gap,
        mapping::Mapping,
        memory::memory,
        options::check_options,
        pipeline::{analyze, best_crop, doubts, fill, run},
        quality::quality,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
