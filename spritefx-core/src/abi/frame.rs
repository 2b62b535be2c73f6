//! The uniform buffer that every shader has.

/// Defines the struct for Rust and for GLSL from one list of fields.
macro_rules! frame_uniform {
    ($($(#[doc = $doc:literal])* $name:ident: $rust:ty as $glsl:literal,)*) => {
        /// The inputs that all fragments of a draw share.
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct FrameUniform {
            $($(#[doc = $doc])* pub $name: $rust,)*
        }

        #[cfg(feature = "compiler")]
        impl FrameUniform {
            /// The members of the same struct in GLSL.
            pub(crate) const GLSL_MEMBERS: &str = concat!($($glsl, " ", stringify!($name), ";"),*);
        }
    };
}

frame_uniform! {
    /// Sprites: from world to clip space, column by column.
    camera: [[f32; 4]; 4] as "mat4",
    /// `iChannelResolution`, with a fourth component that is unused. Sprites need the atlas's size
    /// in the first.
    channel_sizes: [[f32; 4]; 4] as "vec4[4]",
    /// `iMouse`.
    mouse: [f32; 4] as "vec4",
    /// `iDate`.
    date: [f32; 4] as "vec4",
    /// The viewport's size in pixels.
    resolution: [f32; 2] as "vec2",
    /// The whole seconds of the time. A sprite's start is subtracted from the two parts separately.
    seconds: i32 as "int",
    /// The rest of the time, which may hold all of it.
    fraction: f32 as "float",
    /// `iTimeDelta`.
    time_delta: f32 as "float",
    /// `iFrameRate`.
    frame_rate: f32 as "float",
    /// `iFrame`.
    frame: i32 as "int",
    /// Sprites: 1 if the world's y axis points up, -1 if down.
    up: f32 as "float",
    /// Sprites: the z coordinate in the world.
    depth: f32 as "float",
    /// Sprites: the vertices that each is drawn with. With [`super::OutputFlags::TRIM`], 8 also
    /// cuts the corners.
    vertices: u32 as "uint",
    /// Sprites: see [`super::OutputFlags::RANKED`].
    rank_step: f32 as "float",
    /// Sprites with their own z: 1 to keep it within 0..1, where it is their depth as it is.
    clamps_z: u32 as "uint",
}

// SAFETY: `repr(C)` with only 4-byte numbers, so there is no padding and any bits are valid.
#[allow(unsafe_code)]
unsafe impl bytemuck::Zeroable for FrameUniform {}
// SAFETY: as above.
#[allow(unsafe_code)]
unsafe impl bytemuck::Pod for FrameUniform {}
