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
            Bulge "bulge"
            CardTilt "card_tilt"
            ChromaticAberration "chromatic_aberration"
            ColorGrade "color_grade"
            ColorReplace "color_replace"
            Crossfade "crossfade"
            Crt "crt"
            DirectionalDissolve "directional_dissolve"
            Displace "displace"
            Dissolve "dissolve"
            DitherFade "dither_fade"
            DropShadow "drop_shadow"
            FilmGrain "film_grain"
            Flames "flames"
            Flash "flash"
            Focus "focus"
            Freeze "freeze"
            Glitch "glitch"
            Glow "glow"
            GodRays "god_rays"
            GradientMap "gradient_map"
            GroundShadow "ground_shadow"
            Halftone "halftone"
            HeatHaze "heat_haze"
            Hologram "hologram"
            HsvAdjust "hsv_adjust"
            InnerOutline "inner_outline"
            Iris "iris"
            Lighting "lighting"
            Mask "mask"
            MotionBlur "motion_blur"
            Outline "outline"
            Overlay "overlay"
            PageTurn "page_turn"
            Palette "palette"
            Pixelate "pixelate"
            Posterize "posterize"
            RadialWipe "radial_wipe"
            RimLight "rim_light"
            Ripple "ripple"
            Shine "shine"
            Shockwave "shockwave"
            Sparkle "sparkle"
            Squash "squash"
            Sway "sway"
            TextureDissolve "texture_dissolve"
            TileWipe "tile_wipe"
            Twist "twist"
            Vhs "vhs"
            Vignette "vignette"
            Water "water"
            Wind "wind"
            Wobble "wobble"
            ZoomBlur "zoom_blur"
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
    "backdrop" "blend" "burn" "color" "distance" "frame"
    "geometry" "noise" "optional" "pattern" "underlay"
};

/// A wizard, 32 by 32, as a PNG file: the built-in sprite.
pub const WIZARD_PNG: &[u8] = include_bytes!("art/wizard.png");
/// A rug, 64 by 40, as a PNG file.
pub const RUG_PNG: &[u8] = include_bytes!("art/rug.png");
/// The wizard's colours, over three rows of other ones, as a PNG file.
pub const PALETTE_PNG: &[u8] = include_bytes!("art/palette.png");
