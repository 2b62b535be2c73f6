//! Errors that would otherwise be logged in every frame.

use bevy::log::error;
use bevy::platform::collections::HashSet;
use std::fmt::Display;

/// A message may hold a value that changes in each frame.
const MAX_MESSAGES: usize = 256;

#[derive(Default)]
pub struct Problems(HashSet<String>);

impl Problems {
    /// Logs why an effect is not drawn, unless that has been said.
    pub fn report(&mut self, effect: &str, why: impl Display) {
        if self.0.len() < MAX_MESSAGES {
            let message = format!("`{effect}` is not drawn: {why}");
            if self.0.insert(message.clone()) {
                error!("{message}");
            }
        }
    }
}
