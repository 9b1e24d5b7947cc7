//! Filling pictures that close on themselves: full circles and spheres.
