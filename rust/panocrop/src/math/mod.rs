//! Textbook routines that know nothing of panoramas.

pub(crate) mod banded;
pub(crate) mod components;
pub(crate) mod diffuse;
pub(crate) mod distance;
pub(crate) mod edges;
pub(crate) mod runs;
pub(crate) mod segments;
pub(crate) mod summed;
