//! Decides which stages of a stack share a shader, and builds the passes and the sprite shader.

use crate::compiler::Options;
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::interface::Interface;
use crate::compiler::link::{Stage, Surface, link, sprite_words};
use crate::compiler::source::{Outcome, limits};
use crate::compiler::write::{write_spirv, write_wgsl};
use crate::{Buffer, BufferFormat, Pass, Shader, Source, abi};

/// One file of the stack: its passes in order, of which the last draws its picture.
pub type Layer<'a> = Vec<Stage<'a>>;

pub struct Builder<'a, 's> {
    pub session: &'a mut Session<'s>,
    pub interface: &'a Interface,
    pub options: &'a Options,
}

impl Builder<'_, '_> {
    fn shader(&mut self, stages: &[Stage<'_>], surface: Surface) -> Outcome<Shader> {
        let options = self.options;
        let first = stages[0].unit;
        let linked = link(
            self.session,
            stages,
            self.interface,
            surface,
            options.optimize,
        )?;
        let spirv = || {
            if options.spirv {
                write_spirv(&linked, first.span)
            } else {
                Ok(Vec::new())
            }
        };
        let written = write_wgsl(&linked, first.span).and_then(|wgsl| Ok((wgsl, spirv()?)));
        let (wgsl, spirv) = written.map_err(|error| self.session.errors.report(error))?;
        let mut channels = first.channels;
        match surface {
            Surface::Fullscreen(picture) => {
                channels = channels.map(|source| {
                    if source == Source::Texture(0) {
                        picture
                    } else {
                        source
                    }
                })
            }
            // The vertex stage finds the atlas's size there.
            Surface::Sprite => channels[0] = Source::Texture(0),
        }
        let can_shrink = |stage: &Stage<'_>| {
            let is_upright = stage.unit.samplers.iter().all(|sampled| sampled.upright);
            stage.behaviour.keeps_transparency && stage.unit.paddings.is_empty() && is_upright
        };
        let keeps_transparency = options.optimize && stages.iter().all(can_shrink);
        Ok(Shader {
            wgsl: wgsl.into(),
            spirv: spirv.into(),
            inputs: linked.inputs.into(),
            channels,
            keeps_transparency,
            hides_clear_colors: keeps_transparency
                && stages.iter().all(|stage| stage.behaviour.reads_in_place),
        })
    }

    /// A stage joins the shader before it only if it reads one sample, at its own pixel: that alone
    /// gives exactly the picture of a real pass, at no extra cost.
    pub fn passes(
        &mut self,
        layers: &[Layer<'_>],
        buffers: &mut Vec<Buffer>,
    ) -> Outcome<Vec<Pass>> {
        let mut passes = Vec::new();
        let mut picture = Source::Texture(0);
        let mut rest = layers;
        while let Some((head, tail)) = rest.split_first() {
            let fuses = |layer: &&Layer<'_>| match layer[..] {
                [only] => {
                    head.len() == 1 && only.behaviour.reads_in_place && only.behaviour.samples <= 1
                }
                _ => false,
            };
            let fused = tail.iter().take_while(fuses).count();
            rest = &tail[fused..];
            let (own_buffers, last) = head.split_at(head.len() - 1);
            for stage in own_buffers {
                passes.push(Pass {
                    shader: self.shader(&[*stage], Surface::Fullscreen(picture))?,
                    target: stage.unit.target,
                });
            }
            let shader = self.shader(
                &[last, &tail[..fused].concat()].concat(),
                Surface::Fullscreen(picture),
            )?;
            let target = (!rest.is_empty()).then_some(buffers.len() as u32);
            if let Some(index) = target {
                buffers.push(Buffer {
                    persistent: false,
                    format: BufferFormat::Unorm8,
                    width: Vec::new().into(),
                    height: Vec::new().into(),
                });
                picture = Source::Buffer(index);
            }
            passes.push(Pass { shader, target });
        }
        Ok(passes)
    }

    /// The shader for sprites, or why there is none. That is an error only once sprites are drawn.
    pub fn sprite(&mut self, layers: &[Layer<'_>]) -> Result<Shader, String> {
        if let Some(layer) = layers.iter().find(|layer| layer.len() > 1) {
            return Err(format!(
                "`{}` has several passes, so it can only be drawn full screen",
                layer[0].unit.name
            ));
        }
        let words = sprite_words(&self.interface.params).len();
        if words > abi::MAX_SPRITE_PARAM_WORDS {
            let own = self.interface.params.iter().filter(|param| !param.shared);
            let largest = own
                .max_by_key(|param| param.ty.components())
                .map(crate::Param::path)
                .unwrap_or_default();
            return Err(format!(
                "each sprite would carry {words} numbers, and WebGL2 has room for {}; add `shared` to the `@param` of those that \
                 are the same for a whole batch, such as `{largest}`",
                abi::MAX_SPRITE_PARAM_WORDS
            ));
        }
        let stages = layers.concat();
        refuse_costly(&stages)?;
        let earlier = std::mem::take(&mut self.session.errors);
        let shader = self.shader(&stages, Surface::Sprite);
        let errors = std::mem::replace(&mut self.session.errors, earlier);
        shader.map_err(|_| errors.into_error(&self.session.sources).to_string())
    }
}

/// On a sprite, each read by a stage runs all the stages before it.
fn refuse_costly(stages: &[Stage<'_>]) -> Result<(), String> {
    let many: Vec<_> = stages
        .iter()
        .filter(|stage| stage.behaviour.samples > 1)
        .collect();
    let total = many.iter().fold(1_u64, |total, stage| {
        total.saturating_mul(stage.behaviour.samples)
    });
    if many.len() < 2 || total <= limits::FUSED_SAMPLES {
        return Ok(());
    }
    let count = |samples: u64| {
        if samples == u64::MAX {
            "an unbounded number of".into()
        } else {
            samples.to_string()
        }
    };
    let factors: Vec<String> = many
        .iter()
        .map(|stage| {
            format!(
                "`{}` takes {} samples",
                stage.unit.name,
                count(stage.behaviour.samples)
            )
        })
        .collect();
    Err(format!(
        "on a sprite this stack would take {} samples for each pixel ({}), and the limit is {}; draw the sprites to a texture with the \
         first stages, and apply the rest to that",
        count(total),
        factors.join(", "),
        limits::FUSED_SAMPLES
    ))
}
