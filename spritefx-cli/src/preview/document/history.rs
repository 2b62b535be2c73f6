//! Undo and redo, by whole states.

use super::setup::Setup;
use std::mem::replace;

const MAX_STEPS: usize = 500;

pub struct History {
    past: Vec<Setup>,
    /// The state after the last step. The live one differs during a drag.
    present: Setup,
    future: Vec<Setup>,
}

impl History {
    pub fn new(start: &Setup) -> Self {
        Self {
            past: Vec::new(),
            present: start.clone(),
            future: Vec::new(),
        }
    }

    /// Makes one step of all that has changed since the last.
    pub fn record(&mut self, live: &Setup) {
        if *live != self.present {
            if self.past.len() == MAX_STEPS {
                self.past.remove(0);
            }
            self.past.push(replace(&mut self.present, live.clone()));
            self.future.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, live: &mut Setup) {
        self.record(live);
        if let Some(earlier) = self.past.pop() {
            self.future.push(replace(&mut self.present, earlier));
            live.clone_from(&self.present);
        }
    }

    pub fn redo(&mut self, live: &mut Setup) {
        self.record(live);
        if let Some(later) = self.future.pop() {
            self.past.push(replace(&mut self.present, later));
            live.clone_from(&self.present);
        }
    }

    /// Changes the live state in a way that is no step of the user's.
    pub fn amend(&mut self, live: &mut Setup, change: impl Fn(&mut Setup)) {
        change(live);
        change(&mut self.present);
    }

    /// Every state that undo and redo lead to.
    pub fn others_mut(&mut self) -> impl Iterator<Item = &mut Setup> {
        self.past.iter_mut().chain(&mut self.future)
    }
}
