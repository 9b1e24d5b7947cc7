//! Choosing the crop (section 6 of the paper).
