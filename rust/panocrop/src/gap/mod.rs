//! Finding the gap in a picture that comes without a mask.

mod alpha;
mod grow;

pub use alpha::{OPAQUE, finite, opaque};
pub use grow::grow;
