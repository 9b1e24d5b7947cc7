//! Finding the gap in a picture that comes without a mask.
