//! The values that the runtime gives every shader, under whatever names its dialect uses.

use super::glsl::tree::{Type, Types};
use crate::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInput {
    FragCoord,
    Uv,
    Resolution,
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
}

/// The names that `@input` takes.
pub const NAMED: [(&str, BuiltInput); 11] = [
    ("time", BuiltInput::Time),
    ("time_delta", BuiltInput::TimeDelta),
    ("frame", BuiltInput::Frame),
    ("frame_rate", BuiltInput::FrameRate),
    ("resolution", BuiltInput::Resolution),
    ("aspect", BuiltInput::Aspect),
    ("mouse", BuiltInput::Mouse),
    ("mouse_uv", BuiltInput::MouseUv),
    ("date", BuiltInput::Date),
    ("seed", BuiltInput::Seed),
    ("uv", BuiltInput::Uv),
];

impl BuiltInput {
    /// Its value in the linker's GLSL, and the components of that, or of each of its four elements.
    pub fn definition(self) -> (&'static str, u8) {
        match self {
            Self::FragCoord => ("vec4(position, 0.5, 1.0)", 4),
            Self::Uv => ("vec4(position / resolution, 0.0, 1.0)", 4),
            Self::Resolution => ("vec3(resolution, 1.0)", 3),
            Self::Aspect => ("resolution.x / resolution.y", 1),
            Self::Time => ("time", 1),
            Self::TimeDelta => ("frame.time_delta", 1),
            Self::FrameRate => ("frame.frame_rate", 1),
            Self::Frame => ("frame.frame", 1),
            Self::Mouse => ("frame.mouse", 4),
            Self::MouseUv => ("frame.mouse.xy / frame.resolution", 2),
            Self::Date => ("frame.date", 4),
            Self::CalendarDate => ("frame.date + vec4(0.0, 1.0, 0.0, 0.0)", 4),
            Self::SampleRate => ("44100.0", 1),
            Self::Seed => ("seed", 1),
            Self::White => ("vec4(1.0)", 4),
            Self::ChannelResolution => (
                "vec3[](channel0_size, frame.channel_sizes[1].xyz, frame.channel_sizes[2].xyz, frame.channel_sizes[3].xyz)",
                3,
            ),
            Self::ChannelTime => ("float[](0.0, 0.0, 0.0, 0.0)", 1),
        }
    }

    pub fn varies_by_pixel(self) -> bool {
        matches!(self, Self::FragCoord | Self::Uv)
    }

    /// Whether a uniform of this type can take it. A shorter vector takes the first components.
    pub fn fits(self, ty: Type, types: &Types) -> bool {
        let size = self.definition().1;
        match (self, ty) {
            (Self::ChannelResolution | Self::ChannelTime, _) => {
                types.array(ty) == Some((Type::Vector(Scalar::Float, size), 4))
            }
            (_, Type::Vector(scalar, wanted)) => {
                scalar != Scalar::Bool && wanted <= size && (wanted > 1 || size == 1)
            }
            _ => false,
        }
    }
}
