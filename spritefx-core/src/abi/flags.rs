//! The flags that adapt one shader to any target and texture.

/// Defines a set of flags, and a module that has each as the number that an override takes.
macro_rules! flags {
    (
        $(#[doc = $set_doc:literal])*
        $set:ident in $module:ident { $($(#[doc = $doc:literal])* $flag:ident = $bits:expr;)* }
        $($extra:item)*
    ) => {
        bitflags::bitflags! {
            $(#[doc = $set_doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $set: u32 {
                $($(#[doc = $doc])* const $flag = $bits;)*
            }
        }

        #[doc = concat!("The [`", stringify!($set), "`] as plain numbers.")]
        pub mod $module {
            $($(#[doc = $doc])* pub const $flag: u32 = super::$set::$flag.bits();)*
            $($extra)*
        }
    };
}

flags! {
    /// How a shader draws. With none, it writes gamma-encoded colour and alpha 1.
    OutputFlags in output {
        /// The target stores linear light: an sRGB or float format.
        LINEAR = 1;
        /// Writes the effect's alpha.
        ALPHA = 1 << 1;
        /// Clamps colour and alpha to 0..1 and multiplies colour by alpha.
        PREMULTIPLY = 1 << 2;
        /// Discards transparent fragments, so that they write no depth or stencil.
        CUTOUT = 1 << 3;
        /// The target is multisampled, so a fragment's centre may lie outside its sprite.
        MULTISAMPLED = 1 << 4;
        /// Shrinks each sprite to the rectangle round its visible texels.
        TRIM = 1 << 5;
        /// Keeps colour above 0 and alpha within 0..1, for blending into a float format.
        CLAMP = 1 << 6;
        /// The pass draws to a buffer, for a picture that will be drawn without its alpha.
        OPAQUE_PICTURE = 1 << 7;
        /// The shader goes to Direct3D's FXC, which refuses a derivative in a loop that it cannot
        /// unroll. There a derivative is zero, and a read takes the first mip level.
        FXC = 1 << 8;
        /// Each sprite's depth is one less `rank_step` for each sprite up to it.
        RANKED = 1 << 9;
        /// Discards every fragment that would let anything show through it.
        SOLID = 1 << 10;
        /// Every read of the frame gives an alpha of 0 or 1, and the solid fragments have been
        /// drawn. So a sprite that keeps that alpha is left out.
        SOFT_ONLY = 1 << 11;
    }
}

flags! {
    /// How a shader reads a texture. Their override's id is the texture's binding. With none, it
    /// is a plain texture with straight alpha and a linear sampler.
    InputFlags in input {
        /// Reads give linear light: an sRGB or float format.
        LINEAR = 1;
        /// Colour is stored multiplied by alpha.
        PREMULTIPLIED = 1 << 1;
        /// The filter is nearest.
        NEAREST = 1 << 2;
        /// The filter is mipmap.
        MIPMAP = 1 << 3;
        /// The shader blends texels itself, as the sampler cannot, or would blend linear light.
        SHADER_FILTER = 1 << 4;
        /// Colour was multiplied by alpha in linear light, as blending into the texture leaves it.
        PREMULTIPLIED_LINEAR = 1 << 5;
        /// Every texel has alpha 1.
        OPAQUE = 1 << 6;
        /// The first row is at v = 0. Otherwise the last one is, so that the image is upright.
        TOP_DOWN = 1 << 7;
        /// The bits that hold the index of the last mip level.
        LAST_LEVEL = 31 << input::LAST_LEVEL_SHIFT;
        /// Each frame of the atlas has mip levels of its own. Level `n` of a frame has its corner
        /// at `origin >> n` in level `n` of the texture, and the size `max(size >> n, 1)`.
        FRAME_MIPS = 1 << 13;
        /// The array's last layer is a spare that the shader does not count. On OpenGL, wgpu takes
        /// one square layer for a picture, and a multiple of six for cube maps.
        SPARE_LAYER = 1 << 14;
        /// The atlas has trimmed or rotated frames. Its table of regions is twice as wide, and the
        /// right half holds each region's [`crate::abi::sprite::packing_texel`].
        PACKED = 1 << 15;
    }

    /// The index of the last mip level is shifted left by this.
    pub const LAST_LEVEL_SHIFT: u32 = 8;
}

impl InputFlags {
    /// The flags of a texture that is read with this many mip levels.
    pub fn mip_levels(count: u32) -> Self {
        if count <= 1 {
            return Self::empty();
        }
        Self::MIPMAP | Self::from_bits_truncate((count - 1) << input::LAST_LEVEL_SHIFT)
    }
}
