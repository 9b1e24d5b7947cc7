//! Filling pictures that go all the way round, with any [`Filler`](crate::Filler).
//!
//! The paper has nothing on this. Fillers only know flat pictures with four edges, so these
//! adaptors show them views in which the seam, or a pole, is an ordinary place in the middle.

mod bicubic;
mod horizon;
mod spherical;
mod wrapped;

#[cfg(test)]
mod tests;

pub use horizon::horizon;
pub use spherical::Spherical;
pub use wrapped::Wrapped;
