//! The parameter that swings across its range as time runs.

use super::document::{Built, StageId};
use crate::sweep::Sweep;
use spritefx::Values;

/// Seconds from one end of the range to the other.
const CROSSING: f64 = 2.0;

/// It changes copies of the values, so the user's own is there again when it stops.
#[derive(Clone, PartialEq)]
pub struct Swing {
    pub stage: StageId,
    pub name: String,
}

impl Swing {
    /// Sets the parameter among the values of its stage alone.
    pub fn apply_to_stage(&self, stage: StageId, values: &mut Values, time: f64) {
        if stage == self.stage {
            set(&self.name, values, time);
        }
    }

    /// Sets the parameter among the values of a whole stack.
    pub fn apply(&self, built: &Built, values: &mut Values, time: f64) {
        if let Some(param) = built.param(self.stage, &self.name) {
            set(&param.path(), values, time);
        }
    }
}

fn set(path: &str, values: &mut Values, time: f64) {
    let spec = path.parse().ok();
    if let Some(sweep) = spec.and_then(|spec| Sweep::new(&spec, values).ok()) {
        sweep.apply(values, (1.0 - (time / CROSSING % 2.0 - 1.0).abs()) as f32);
    }
}
