//! The values that the runtime gives every shader, under whatever names its dialect uses.

use super::glsl::tree::{Type, Types};
use crate::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInput {
    FragCoord,
    Uv,
    Resolution,
    /// The least and the greatest `fragCoord` of the picture, with the padding of earlier stages.
    Bounds,
    Aspect,
    Time,
    TimeDelta,
    FrameRate,
    Frame,
    Mouse,
    /// The mouse as 0..1.
    MouseUv,
    /// With the month from 0.
    Date,
    /// With the month from 1.
    CalendarDate,
    SampleRate,
    Seed,
    /// The value for a vertex attribute that no sprite has, such as a colour.
    White,
    ChannelResolution,
    ChannelTime,
    /// Where the spot that the stage runs at is in the world.
    WorldPosition,
    /// The same in the viewport, in pixels from the bottom left.
    ScreenPosition,
    /// That as 0..1.
    ScreenUv,
    /// Whether the sprite is mirrored, in x and in y.
    Flipped,
    /// 1 on a sprite, and 0 full screen.
    OnSprite,
    /// The viewport's size in pixels.
    Viewport,
    /// The sprite's pivot, in texels from the frame's top left.
    Pivot,
    /// A `mat4` from texels, counted right and down from the pivot, to the world.
    Model,
    /// A `mat4` from the world to pixels, counted from the viewport's top left.
    View,
}

/// The names that `@input` takes.
pub const NAMED: [(&str, BuiltInput); 16] = [
    ("time", BuiltInput::Time),
    ("time_delta", BuiltInput::TimeDelta),
    ("frame", BuiltInput::Frame),
    ("frame_rate", BuiltInput::FrameRate),
    ("resolution", BuiltInput::Resolution),
    ("bounds", BuiltInput::Bounds),
    ("aspect", BuiltInput::Aspect),
    ("mouse", BuiltInput::Mouse),
    ("mouse_uv", BuiltInput::MouseUv),
    ("date", BuiltInput::Date),
    ("seed", BuiltInput::Seed),
    ("uv", BuiltInput::Uv),
    ("world_position", BuiltInput::WorldPosition),
    ("screen_position", BuiltInput::ScreenPosition),
    ("screen_uv", BuiltInput::ScreenUv),
    ("flipped", BuiltInput::Flipped),
];

impl BuiltInput {
    /// The components of its value, or of each of its four elements.
    fn components(self) -> u8 {
        match self {
            Self::FragCoord
            | Self::Uv
            | Self::Bounds
            | Self::Mouse
            | Self::Date
            | Self::CalendarDate
            | Self::White => 4,
            Self::Resolution | Self::ChannelResolution => 3,
            Self::MouseUv
            | Self::WorldPosition
            | Self::ScreenPosition
            | Self::ScreenUv
            | Self::Flipped
            | Self::Viewport
            | Self::Pivot => 2,
            _ => 1,
        }
    }

    /// Whether a uniform of this type can take it. A shorter vector takes the first components.
    pub fn fits(self, ty: Type, types: &Types) -> bool {
        let size = self.components();
        match (self, ty) {
            (Self::ChannelResolution | Self::ChannelTime, _) => {
                types.array(ty) == Some((Type::Vector(Scalar::Float, size), 4))
            }
            (Self::Model | Self::View, _) => Type::from_name("mat4") == Some(ty),
            (Self::Flipped, Type::Vector(_, wanted)) => wanted <= size,
            (_, Type::Vector(scalar, wanted)) => {
                scalar != Scalar::Bool && wanted <= size && (wanted > 1 || size == 1)
            }
            _ => false,
        }
    }
}
