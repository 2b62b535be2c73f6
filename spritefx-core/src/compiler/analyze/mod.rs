//! What a shader does with channel 0, which decides how stacks fuse and whether sprites shrink.

mod facts;
mod interpret;
mod samples;

use crate::compiler::front::glsl::tree::Program;
use crate::compiler::front::unit::Unit;

#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    /// The most reads of channel 0 for one pixel; `u64::MAX` if a loop leaves that open.
    pub samples: u64,
    /// Whether every read of channel 0 is at the pixel's own spot.
    pub reads_in_place: bool,
    /// Whether any of them is a `texelFetch`, which moves to the centre of the texel.
    pub fetches: bool,
    /// Whether a transparent texel at the pixel's own spot always gives a transparent result.
    pub keeps_transparency: bool,
}

pub fn analyze(program: &Program, unit: &Unit) -> Behaviour {
    let samples = samples::count(program, unit);
    if samples == 0 {
        return Behaviour {
            samples,
            reads_in_place: true,
            fetches: false,
            keeps_transparency: false,
        };
    }
    let run = |is_transparent: bool| interpret::run(program, unit, is_transparent);
    let any_texel = run(false);
    Behaviour {
        samples,
        reads_in_place: any_texel
            .as_ref()
            .is_some_and(|summary| summary.reads_in_place),
        fetches: any_texel.is_none_or(|summary| summary.fetches),
        keeps_transparency: run(true).is_some_and(|summary| summary.is_transparent),
    }
}
