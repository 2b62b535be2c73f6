//! Generated effects and scenes draw the same picture by every route.
