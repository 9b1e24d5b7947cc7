//! The filler that Python chose, whether it is one of the crate's or a Python function.

use std::sync::Arc;

use panocrop::{Backend, Filler, Image, Model, PatchMatch, Sample, Smooth, Task};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Caller;
use crate::plugin::Plugin;

/// The name of one of the crate's fillers, or a function for a [`Plugin`].
pub enum Choice {
    Patches(PatchMatch),
    Smooth,
    Function(Arc<Py<PyAny>>),
}

impl FromPyObject<'_, '_> for Choice {
    type Error = PyErr;

    fn extract(filler: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if filler.is_callable() {
            return Ok(Self::Function(Arc::new(filler.to_owned().unbind())));
        }
        Ok(match filler.extract::<String>()?.as_str() {
            "patchmatch" => Self::Patches(PatchMatch::default()),
            "paper" => Self::Patches(PatchMatch::paper()),
            "unrestricted" => Self::Patches(PatchMatch::paper().unrestricted()),
            "smooth" => Self::Smooth,
            name => Err(PyValueError::new_err(format!("the core has no filler {name:?}")))?,
        })
    }
}

impl Choice {
    pub fn shipped_model(&self) -> Option<&Model> {
        match self {
            Self::Patches(filler) => Some(filler.model()),
            Self::Smooth => Some(Smooth.model()),
            Self::Function(_) => None,
        }
    }
}

/// A [`Choice`] during one call. With a `model` it is a [`Backend`], and with `()` only a filler.
pub struct Chosen<'a, M> {
    pub choice: &'a Choice,
    pub caller: &'a Caller,
    pub model: M,
}

impl<M: Sync> Filler for Chosen<'_, M> {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> panocrop::Result<Image<T>> {
        match self.choice {
            Choice::Patches(filler) => filler.fill(task),
            Choice::Smooth => Smooth.fill(task),
            Choice::Function(function) => Plugin { function, caller: self.caller }.fill(task),
        }
    }
}

impl Backend for Chosen<'_, &Model> {
    fn model(&self) -> &Model {
        self.model
    }
}
