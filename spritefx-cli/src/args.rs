//! The command line's grammar.

use crate::atlas::Cut;
use crate::flag_names::{self, TextureFlags};
use crate::sweep::SweepSpec;
use clap::{Args, Parser, Subcommand, ValueEnum};
use spritefx::layout::OutputFlags;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  spritefx new ember                          write a starter, ember.glsl
  spritefx preview ember.glsl                 tune it live; saving the file reloads it
  spritefx list                               see the library, whose names work wherever a file does
  spritefx render outline flash --sprite -o hit.png
  spritefx render dissolve --sprite --scale 6 --filter nearest --animate amount=0..1 -o burn.gif

Exit status: 0, or 1 for a bad shader or input, or 2 for bad usage.";

const TRANSLATE_EXAMPLES: &str = "\
Examples:
  spritefx translate ember.glsl --to wgsl
  spritefx translate ember.glsl --to spirv --sprite -o ember.spv
  spritefx translate ember.glsl --to glsl --stage vertex -o ember.vert
  spritefx translate ember.glsl --to msl --output-flags linear --input-flags channel0=nearest";

const RENDER_EXAMPLES: &str = "\
Examples:
  spritefx render plasma.glsl --size 1280x720 --time 2.5 -o plasma.png
  spritefx render crt --channel0 screenshot.png --set curvature=0.2 -o tube.png
  spritefx render outline --sprite --channel0 atlas.png --region 32,0,32,32 -o frame.png
  spritefx render glow --sprite --atlas hero.json --frame walk_0.png -o frame.png
  spritefx render glow --sprite --atlas hero.json --tag walk --frames 20 -o walk.gif
  spritefx render water.glsl --sprite --backdrop level.png -o pond.png
  spritefx render wind --sprite --channel0 rug.png --frames 50 --fps 25 -o rug.gif
  spritefx render dissolve --sprite --animate amount=0..1 --frames 16 --sheet=4 -o sheet.png";

const CHECK_EXAMPLES: &str = "\
Examples:
  spritefx check shaders/*.glsl
  spritefx check --format json ember.glsl";

const PREVIEW_EXAMPLES: &str = "\
Examples:
  spritefx preview ember.glsl
  spritefx preview outline dissolve --channel0 atlas.png --region 0,0,32,32
  spritefx preview glow --atlas hero.json --tag walk";

const NEW_EXAMPLES: &str = "\
Examples:
  spritefx new ember
  spritefx new ember.wgsl
  spritefx new ember.gdshader
  spritefx new burn --from dissolve";

#[derive(Parser)]
#[command(name = "spritefx", version, after_help = EXAMPLES)]
#[command(about = "Checks, translates, renders and previews GLSL, WGSL and Godot effects")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report the errors in each shader by itself, not as a stack; needs no GPU
    #[command(after_help = CHECK_EXAMPLES)]
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Write a shader as WGSL, SPIR-V, GLSL, HLSL or MSL
    #[command(after_help = TRANSLATE_EXAMPLES)]
    Translate(Translate),
    /// Draw an effect, or a stack of them, to a PNG, an animation or a sprite sheet
    #[command(after_help = RENDER_EXAMPLES)]
    Render(Render),
    /// Tune an effect, or a stack of them, in a window
    #[command(after_help = PREVIEW_EXAMPLES)]
    Preview(Preview),
    /// Write a commented starter, or a copy of an effect of the library
    #[command(after_help = NEW_EXAMPLES)]
    New {
        /// A name that ends in .wgsl or .gdshader chooses that language; any other is GLSL
        name: PathBuf,
        /// The effect of the library to copy
        #[arg(long, value_name = "EFFECT")]
        from: Option<String>,
    },
    /// Show the effects and includes of the library
    List,
    /// Show the parameters and textures of an effect or a stack
    Params {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// The same as `--format json`
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Wgsl,
    Spirv,
    /// GLSL ES 3.00
    Glsl,
    /// Shader model 5.1
    Hlsl,
    /// Metal 2.1
    Msl,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    Vertex,
    Fragment,
}

#[derive(Args)]
pub struct Translate {
    /// A shader or an effect of the library; several are a stack
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum)]
    pub to: Language,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write the shader for sprites, not the full-screen one
    #[arg(long)]
    pub sprite: bool,
    /// Which of several passes to write, from 0 [default: the last, which draws the picture]
    #[arg(long, conflicts_with = "sprite")]
    pub pass: Option<usize>,
    /// Which stage a GLSL file holds [default: fragment]
    #[arg(long, value_enum)]
    pub stage: Option<Stage>,
    /// How it draws, such as `linear,alpha` [default: alpha for a sprite or a buffer, else none]
    #[arg(long, value_name = "FLAGS", value_parser = flag_names::output)]
    pub output_flags: Option<OutputFlags>,
    /// How it reads one texture or all of them, such as `channel0=premultiplied,mipmap:9`
    #[arg(long, value_name = "[TEXTURE=]FLAGS", value_parser = flag_names::input)]
    pub input_flags: Vec<TextureFlags>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Filter {
    Nearest,
    Linear,
    Mipmap,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
}

/// What `render` and `preview` both take.
#[derive(Args, Clone, Default)]
pub struct Inputs {
    /// Shaders or effects of the library, applied from left to right
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Set a parameter by its uniform's name or its Rust name; in a stack, STAGE.NAME
    #[arg(long, value_name = "NAME=V[,V...]", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Start from the values in a JSON preset
    #[arg(long, value_name = "FILE")]
    pub preset: Option<PathBuf>,
    /// The image on channel 0 [default: a built-in sprite]
    #[arg(long, value_name = "IMAGE")]
    pub channel0: Option<PathBuf>,
    #[arg(long, value_name = "IMAGE")]
    pub channel1: Option<PathBuf>,
    #[arg(long, value_name = "IMAGE")]
    pub channel2: Option<PathBuf>,
    #[arg(long, value_name = "IMAGE")]
    pub channel3: Option<PathBuf>,
    /// Bind a named texture
    #[arg(long, value_name = "NAME=IMAGE", value_parser = assignment)]
    pub texture: Vec<(String, String)>,
    /// How images are read between texels [default: linear; in a preview, nearest for small images]
    #[arg(long, value_enum)]
    pub filter: Option<Filter>,
    /// How images are read outside 0..1
    #[arg(long, value_enum, default_value_t)]
    pub wrap: Wrap,
    /// Draw channel 0 as a sprite: one pixel to a texel, with its padding and its alpha
    #[arg(long)]
    pub sprite: bool,
    /// The sprite's frame in channel 0, in pixels from the top left
    #[arg(long, value_name = "X,Y,W,H", value_parser = region)]
    pub region: Option<[u32; 4]>,
    /// The JSON of an Aseprite or TexturePacker sheet. Its image is the default for channel 0
    #[arg(long, value_name = "SHEET", conflicts_with = "region")]
    pub atlas: Option<PathBuf>,
    /// The sprite's frame in that sheet
    #[arg(long, value_name = "NAME", requires = "atlas")]
    pub frame: Option<String>,
    /// An animation of that sheet, which loops as time runs
    #[arg(
        long,
        value_name = "NAME",
        requires = "atlas",
        conflicts_with = "frame"
    )]
    pub tag: Option<String>,
    /// Draw the sprite over the middle of an image, which its effect can read
    #[arg(long, value_name = "IMAGE")]
    pub backdrop: Option<PathBuf>,
    /// Compute the sprite's effect at the centres of texels, so that it stays on the art's grid
    #[arg(long, alias = "pixel-snap")]
    pub snap: bool,
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The file to write: .png (animated, if there are several frames), .apng or .gif
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The size of a full-screen picture. A sprite has its own, or its backdrop's
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "640x360")]
    pub size: [u32; 2],
    /// The time of the first frame. Buffers run through every frame up to it
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0")]
    #[arg(allow_negative_numbers = true)]
    pub time: f64,
    /// Pixels for each texel of the sprite
    #[arg(long, requires = "sprite", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    pub scale: u32,
    /// The number of frames [default: 1, or 30 with --animate]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Frames each second
    #[arg(long, default_value = "25", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub fps: u16,
    /// Move a parameter from the first frame to the last; with NAME alone, across its range
    #[arg(long, value_name = "NAME=FROM..TO")]
    pub animate: Vec<SweepSpec>,
    /// Lay the frames out as a sprite sheet
    #[arg(long, value_name = "COLUMNS", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "8", value_parser = clap::value_parser!(u32).range(1..))]
    pub sheet: Option<u32>,
}

#[derive(Args)]
#[command(mut_arg("files", |files| files.required(false)))]
pub struct Preview {
    #[command(flatten)]
    pub inputs: Inputs,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or("expected a name, `=` and a value")
}

fn numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[u32; N]> {
    text.split(separators)
        .map(|part| part.trim().parse().ok())
        .collect::<Option<Vec<u32>>>()?
        .try_into()
        .ok()
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text, &['x', 'X', '\u{d7}'])
        .filter(|size| !size.contains(&0))
        .ok_or("expected a width and a height above zero, such as 640x360")
}

fn region(text: &str) -> Result<[u32; 4], &'static str> {
    numbers(text, &[',']).ok_or("expected four whole numbers, such as 32,0,16,16")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.abs() < 2e9)
        .ok_or("expected a number of seconds, such as 1.5")
}

impl Inputs {
    /// The first option given that has a meaning only for a sprite.
    pub fn sprite_option(&self) -> Option<&'static str> {
        let options = [
            ("--region", self.region.is_some()),
            ("--atlas", self.atlas.is_some()),
            ("--backdrop", self.backdrop.is_some()),
            ("--snap", self.snap),
        ];
        let given = options.into_iter().find(|&(_, is_given)| is_given);
        given.map(|(name, _)| name)
    }

    /// The part of channel 0 that the options choose, if they do.
    pub fn cut(&self) -> Option<Cut> {
        let frame = self.frame.clone().map(Cut::Frame);
        let tag = self.tag.clone().map(Cut::Tag);
        self.region.map(Cut::Rect).or(frame).or(tag)
    }

    pub fn channels(&self) -> [&Option<PathBuf>; 4] {
        [
            &self.channel0,
            &self.channel1,
            &self.channel2,
            &self.channel3,
        ]
    }
}

impl From<Filter> for spritefx::Filter {
    fn from(filter: Filter) -> Self {
        match filter {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
            Filter::Mipmap => Self::Mipmap,
        }
    }
}

impl From<Wrap> for spritefx::Wrap {
    fn from(wrap: Wrap) -> Self {
        match wrap {
            Wrap::Clamp => Self::Clamp,
            Wrap::Repeat => Self::Repeat,
        }
    }
}
