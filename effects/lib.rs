//! The sources of spritefx's effect library, the includes under `<spritefx/…>`, and the demo art.
//! For the effects as Rust types, see the `effects` feature of the `spritefx` crate.

/// A GLSL file of the library.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// Its name without `.glsl`.
    pub name: &'static str,
    /// Its text.
    pub source: &'static str,
}

impl File {
    /// What it does: its first line.
    pub fn summary(&self) -> &'static str {
        self.source
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("// ")
    }
}

/// Calls a macro with each effect's type name and file name.
#[doc(hidden)]
#[macro_export]
macro_rules! each_effect {
    ($callback:ident) => {
        $callback! {
            Bloom "bloom"
            Blur "blur"
            ChromaticAberration "chromatic_aberration"
            ColorReplace "color_replace"
            Crt "crt"
            Dissolve "dissolve"
            DitherFade "dither_fade"
            DropShadow "drop_shadow"
            Flash "flash"
            Glitch "glitch"
            Glow "glow"
            GradientMap "gradient_map"
            Hologram "hologram"
            HsvAdjust "hsv_adjust"
            InnerOutline "inner_outline"
            Outline "outline"
            Palette "palette"
            Pixelate "pixelate"
            RadialWipe "radial_wipe"
            Ripple "ripple"
            Shine "shine"
            Shockwave "shockwave"
            Sway "sway"
            Twist "twist"
            Vignette "vignette"
            Wind "wind"
        }
    };
}

macro_rules! files {
    ($($ty:ident $name:literal)*) => {
        &[$(File { name: $name, source: include_str!(concat!($name, ".glsl")) }),*]
    };
}

macro_rules! includes {
    ($($name:literal)*) => {
        &[$(File { name: $name, source: include_str!(concat!("include/", $name, ".glsl")) }),*]
    };
}

/// The effects, in alphabetical order.
pub const EFFECTS: &[File] = each_effect!(files);

/// The includes.
pub const INCLUDES: &[File] = includes! {
    "backdrop" "burn" "color" "distance" "frame" "noise" "underlay"
};

/// A wizard, 32 by 32, as a PNG file: the built-in sprite.
pub const WIZARD_PNG: &[u8] = include_bytes!("art/wizard.png");
/// A rug, 64 by 40, as a PNG file.
pub const RUG_PNG: &[u8] = include_bytes!("art/rug.png");
/// The wizard's colours, over three rows of other ones, as a PNG file.
pub const PALETTE_PNG: &[u8] = include_bytes!("art/palette.png");
