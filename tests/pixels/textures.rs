//! Textures of every kind read the same on every back end.
