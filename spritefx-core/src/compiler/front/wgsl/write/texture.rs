//! Reads and queries of textures.

use super::body::Body;
use super::expression::COMPONENTS;
use super::writer::Written;
use crate::compiler::ir::Value;
use naga::{Expression, ImageQuery, SampleLevel};

/// The texels that `textureGather` gives, in its order, from the top left one.
const GATHERED: [&str; 4] = ["0.0, 1.0", "1.0, 1.0", "1.0, 0.0", "0.0, 0.0"];

impl Body<'_, '_> {
    /// A level, which may be unsigned, as an `int`.
    fn whole_level(&mut self, level: Option<Value>) -> Written<String> {
        level.map_or(Ok("0".into()), |it| Ok(format!("int({})", self.take(it)?)))
    }

    pub fn texture(&mut self, value: Value) -> Written<String> {
        match self.expressions[value] {
            Expression::ImageQuery { image, query } => {
                let image = self.take(image)?;
                let ty = self.ty(value)?;
                match query {
                    ImageQuery::Size { level } => Ok(format!(
                        "{ty}(textureSize({image}, {}))",
                        self.whole_level(level)?
                    )),
                    ImageQuery::NumLayers => Ok(format!("{ty}(textureSize({image}, 0).z)")),
                    _ => Err(self.writer.refusal("`textureNumLevels`")),
                }
            }
            Expression::ImageLoad {
                image,
                coordinate,
                array_index,
                level,
                ..
            } => {
                let image = self.take(image)?;
                let mut rows = self.shape(coordinate).rows;
                let mut at = self.take(coordinate)?;
                if let Some(layer) = array_index {
                    rows += 1;
                    at += &format!(", {}", self.take(layer)?);
                }
                let level = self.whole_level(level)?;
                Ok(format!("texelFetch({image}, ivec{rows}({at}), {level})"))
            }
            _ => self.sample(value),
        }
    }

    fn sample(&mut self, value: Value) -> Written<String> {
        let Expression::ImageSample {
            image,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            clamp_to_edge,
            ..
        } = self.expressions[value]
        else {
            unreachable!("the other reads are written");
        };
        let image = self.take(image)?;
        let rows = self.shape(coordinate).rows;
        let size = |level: &str| format!("vec{rows}(textureSize({image}, {level}))");
        let mut at = self.take(coordinate)?;
        if let Some(offset) = offset {
            let level = match level {
                SampleLevel::Exact(level) => format!("int({})", self.hold(level)?),
                _ => "0".into(),
            };
            at = format!(
                "({at} + vec{rows}({}) / {})",
                self.take(offset)?,
                size(&level)
            );
        }
        if clamp_to_edge {
            at = format!("clamp({at}, 0.5 / {0}, 1.0 - 0.5 / {0})", size("0"));
        }
        let layer = array_index.map(|layer| self.hold(layer)).transpose()?;
        let with_layer = |at: String| match &layer {
            Some(layer) => format!("vec3({at}, {layer})"),
            None => at,
        };
        if let Some(component) = gather {
            if rows != 2 {
                return Err(self.writer.refusal("`textureGather` on a cube map"));
            }
            // A read at a texel's centre gives that texel, and wraps as the sampler does.
            let size = self.keep("vec2", "size", size("0"), false);
            let first = format!("(floor({at} * {size} - 0.5) + 0.5)");
            let first = self.keep("vec2", "first", first, false);
            let letter = COMPONENTS[component as usize];
            let reads = GATHERED.map(|step| {
                let at = with_layer(format!("({first} + vec2({step})) / {size}"));
                format!("textureLod({image}, {at}, 0.0).{letter}")
            });
            return Ok(format!("vec4({})", reads.join(", ")));
        }
        let at = with_layer(at);
        Ok(match level {
            SampleLevel::Auto => format!("texture({image}, {at})"),
            SampleLevel::Zero => format!("textureLod({image}, {at}, 0.0)"),
            SampleLevel::Exact(level) => {
                format!("textureLod({image}, {at}, {})", self.take(level)?)
            }
            SampleLevel::Bias(bias) => format!("texture({image}, {at}, {})", self.take(bias)?),
            SampleLevel::Gradient { x, y } => {
                format!(
                    "textureGrad({image}, {at}, {}, {})",
                    self.take(x)?,
                    self.take(y)?
                )
            }
        })
    }
}
