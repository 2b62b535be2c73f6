//! Tiles meet with no gap, and pixel art stays crisp, wherever the camera is.
