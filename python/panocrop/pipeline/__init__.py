"""The calls on arrays. Each converts what it is given, and has the crate do the work."""
