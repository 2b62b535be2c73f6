//! Moving one parameter between two values.

use anyhow::{Result, anyhow};
use spritefx::{Param, Values};

/// `amount=0..1`, or `amount` for its whole range.
#[derive(Clone)]
pub struct SweepSpec {
    name: String,
    ends: Option<[String; 2]>,
}

impl std::str::FromStr for SweepSpec {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((name, ends)) = text.split_once('=') else {
            return Ok(Self {
                name: text.into(),
                ends: None,
            });
        };
        let (from, to) = ends
            .split_once("..")
            .ok_or("expected a name, `=` and two values with `..` between, such as amount=0..1")?;
        Ok(Self {
            name: name.trim().into(),
            ends: Some([from.into(), to.into()]),
        })
    }
}

pub struct Sweep {
    param: Param,
    ends: [Values; 2],
}

impl Sweep {
    pub fn new(spec: &SweepSpec, values: &Values) -> Result<Self> {
        let param = values.param(&spec.name)?.clone();
        let whole = param
            .range
            .map(|(min, max)| [min, max].map(|end| param.ty.scalar.literal(end)));
        let texts = spec
            .ends
            .clone()
            .or(whole)
            .ok_or_else(|| anyhow!("`{0}` has no range; write `{0}=FROM..TO`", spec.name))?;
        let mut ends = [values.clone(), values.clone()];
        for (end, text) in ends.iter_mut().zip(&texts) {
            end.set(&spec.name, text)?;
        }
        Ok(Self { param, ends })
    }

    /// Sets the parameter a fraction `t` of the way along.
    pub fn apply(&self, values: &mut Values, t: f32) {
        let (_, words) = values.edit();
        self.param.lerp(words, self.ends[0].words(), 1.0);
        self.param.lerp(words, self.ends[1].words(), t);
    }
}
