//! Textbook routines that know nothing of panoramas.

pub(crate) mod distance;
pub(crate) mod summed;
