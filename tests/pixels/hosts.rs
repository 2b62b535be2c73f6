//! Shaders written for other hosts draw as they do there.
