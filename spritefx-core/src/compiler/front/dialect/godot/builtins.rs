//! The variables and functions that Godot gives a `canvas_item` shader. Either version gets those
//! of both, and a shader's own names hide them.

use super::hints::{FLAT_NORMAL, WHITE};
use super::uniforms::screen;
use super::version::{Version, is_declared};
use crate::compiler::front::dialect::passes::{HintedTexture, Role};
use crate::compiler::front::dialect::prelude::inputs;
use crate::compiler::front::glsl::check::{Checker, Symbol};
use crate::compiler::front::glsl::preprocess::{Preprocessed, TokenKind};
use crate::compiler::front::glsl::session::Session;
use crate::compiler::front::input::BuiltInput;
use crate::compiler::front::interface::WireSource;
use crate::compiler::source::{Outcome, Reported};
use crate::{Filter, Wrap};

/// The runtime's inputs, from which Godot's follow.
const INPUTS: [(&str, &str, BuiltInput); 10] = [
    ("float", "spritefx_on_sprite", BuiltInput::OnSprite),
    ("float", "spritefx_time", BuiltInput::Time),
    ("vec2", "spritefx_uv", BuiltInput::Uv),
    ("vec2", "spritefx_size", BuiltInput::Resolution),
    ("vec2", "spritefx_pixel", BuiltInput::ScreenPosition),
    ("vec2", "spritefx_screen_uv", BuiltInput::ScreenUv),
    ("vec2", "spritefx_viewport", BuiltInput::Viewport),
    ("vec2", "spritefx_pivot", BuiltInput::Pivot),
    ("mat4", "spritefx_model", BuiltInput::Model),
    ("mat4", "spritefx_view", BuiltInput::View),
];

/// What the shader can write, each with its type and first value. The dialect's own code knows them
/// by these names after `spritefx_`, which nothing hides. The first five are always declared.
const VARIABLES: [(&str, &str, &str); 12] = [
    ("vec2", "VERTEX", ""),
    ("vec2", "UV", ""),
    ("vec4", "COLOR", ""),
    ("int", "VERTEX_ID", ""),
    ("float", "POINT_SIZE", ""),
    ("vec3", "NORMAL", ""),
    ("vec2", "SHADOW_VERTEX", ""),
    ("vec3", "LIGHT_VERTEX", ""),
    ("vec3", "NORMAL_MAP", "= vec3(0.0, 0.0, 1.0)"),
    ("vec3", "NORMALMAP", "= vec3(0.0, 0.0, 1.0)"),
    ("float", "NORMAL_MAP_DEPTH", "= 1.0"),
    ("float", "NORMALMAP_DEPTH", "= 1.0"),
];
/// How many of those belong to `vertex()`.
const VERTEX_VARIABLES: usize = 5;

/// What it can only read. `iResolution` is for annotations.
const VALUES: [(&str, &str); 23] = [
    ("PI", "3.14159265358979"),
    ("TAU", "6.28318530717959"),
    ("E", "2.71828182845905"),
    ("TIME", "spritefx_time"),
    ("TEXTURE_PIXEL_SIZE", "1.0 / spritefx_size"),
    ("SCREEN_PIXEL_SIZE", "1.0 / spritefx_viewport"),
    ("REGION_RECT", "vec4(0.0, 0.0, 1.0, 1.0)"),
    ("POINT_COORD", "vec2(0.0)"),
    ("AT_LIGHT_PASS", "false"),
    ("INSTANCE_ID", "0"),
    ("INSTANCE_CUSTOM", "vec4(0.0)"),
    ("CUSTOM0", "vec4(0.0)"),
    ("CUSTOM1", "vec4(0.0)"),
    ("MODULATE", "vec4(1.0)"),
    ("MODEL_MATRIX", "spritefx_model"),
    ("CANVAS_MATRIX", "spritefx_view"),
    ("SCREEN_MATRIX", "spritefx_projection(1.0)"),
    ("WORLD_MATRIX", "spritefx_view * spritefx_model"),
    ("EXTRA_MATRIX", "mat4(1.0)"),
    ("PROJECTION_MATRIX", "spritefx_projection(-1.0)"),
    ("spritefx_unit", "vec2(spritefx_uv.x, 1.0 - spritefx_uv.y)"),
    (
        "spritefx_down",
        "vec2(spritefx_pixel.x, spritefx_viewport.y - spritefx_pixel.y)",
    ),
    ("iResolution", "vec3(spritefx_size, 1.0)"),
];

/// Godot 3 counts the screen from the bottom, as OpenGL does, and Godot 4 from the top.
const SCREEN_OF_THREE: [(&str, &str); 2] = [
    ("SCREEN_UV", "spritefx_screen_uv"),
    ("FRAGCOORD", "vec4(spritefx_pixel, 0.5, 1.0)"),
];
const SCREEN_OF_FOUR: [(&str, &str); 2] = [
    (
        "SCREEN_UV",
        "vec2(spritefx_screen_uv.x, 1.0 - spritefx_screen_uv.y)",
    ),
    ("FRAGCOORD", "vec4(spritefx_down, 0.0, 1.0)"),
];

/// The maps of a `CanvasTexture`: each sampler, what is read from it, and its colour while unset.
const MAPS: [(&str, &str, [u8; 4]); 2] = [
    ("NORMAL_TEXTURE", "NORMAL", FLAT_NORMAL),
    ("SPECULAR_SHININESS_TEXTURE", "SPECULAR_SHININESS", WHITE),
];

/// The functions that GLSL's front end lacks: their file, and the words that call for it.
const FUNCTIONS: [(&str, &[&str]); 3] = [
    (
        include_str!("glsl/integers.glsl"),
        &["umulExtended", "imulExtended"],
    ),
    (
        include_str!("glsl/textures.glsl"),
        &["textureGather", "textureQueryLod"],
    ),
    (include_str!("glsl/sdf.glsl"), &SDF_FUNCTIONS),
];
const SDF_FUNCTIONS: [&str; 4] = [
    "texture_sdf",
    "texture_sdf_normal",
    "sdf_to_screen_uv",
    "screen_uv_to_sdf",
];
const DERIVATIVES_IN_Y: [&str; 3] = ["dFdy", "dFdyFine", "dFdyCoarse"];

/// The words of parameters that leave room for the extended shader; and those that a shader takes
/// from them if it reads its place on the screen, or its sprite's transform.
const ROOM: usize = 36;
const SCREEN_WORDS: usize = 16;
const TRANSFORM_WORDS: usize = 12;

pub struct BuiltIns<'s> {
    pub version: Version,
    words: naga::FastHashSet<&'s str>,
    /// Whether it reads Godot 3's `SCREEN_TEXTURE`.
    reads_screen: bool,
    /// The maps that it reads, by their samplers, with their colours.
    maps: Vec<(&'static str, [u8; 4])>,
    edge: Option<Wrap>,
}

impl<'s> BuiltIns<'s> {
    pub fn new(session: &mut Session<'s>, text: &Preprocessed<'s>, version: Version) -> Self {
        let words = text.tokens.iter().filter(|it| it.kind == TokenKind::Word);
        let words: naga::FastHashSet<_> = words.map(|token| token.text).collect();
        if words.contains("texture_sdf") || words.contains("texture_sdf_normal") {
            let note = "`texture_sdf` sees a scene with no occluders, as spritefx has none";
            session.notes.push(note.into());
        }
        let maps = MAPS.iter().filter(|(sampler, value, _)| {
            (words.contains(sampler) || words.contains(value)) && !is_declared(text, sampler)
        });
        let says = |keyword: &str, wanted: fn(&str) -> bool| {
            let mut comments = text.comments.iter();
            comments.any(|comment| comment.text_of(keyword).is_some_and(wanted))
        };
        // Godot's texture goes on past its edge, which would streak a padding.
        let edge = if says("channel0", |rest| rest.trim() == "repeat") {
            Some(Wrap::Repeat)
        } else {
            (!says("padding", |_| true)).then_some(Wrap::Clamp)
        };
        Self {
            version,
            reads_screen: words.contains("SCREEN_TEXTURE") && !is_declared(text, "SCREEN_TEXTURE"),
            maps: maps.map(|&(sampler, _, color)| (sampler, color)).collect(),
            edge,
            words,
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether, full screen, it stands for a white `ColorRect` that reads the screen.
    pub fn is_screen_filter(&self) -> bool {
        (self.reads_screen || self.mentions("hint_screen_texture")) && !self.mentions("TEXTURE")
    }

    fn mentions_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.mentions(word))
    }

    fn variables(&self) -> impl Iterator<Item = &(&str, &str, &str)> {
        let (always, others) = VARIABLES.split_at(VERTEX_VARIABLES);
        let others = others.iter().filter(|(_, name, _)| self.mentions(name));
        always.iter().chain(others)
    }

    fn samplers(&self) -> Vec<(&'static str, HintedTexture)> {
        let mut picture = HintedTexture::new(WireSource::Channel(0));
        picture.edge = self.edge;
        picture.wire.wrap = self.edge.filter(|&edge| edge == Wrap::Repeat);
        let mut samplers = vec![("TEXTURE", picture)];
        if self.reads_screen {
            let mut texture = screen(HintedTexture::new(WireSource::Backdrop), true);
            texture.wire.filter = Some(Filter::Linear);
            texture.wire.upright = self.version == Version::Three;
            samplers.push(("SCREEN_TEXTURE", texture));
        }
        for &(name, blank) in &self.maps {
            let map = HintedTexture::new(WireSource::Named {
                uniform: name.into(),
                label: None,
                file: String::new(),
            });
            samplers.push((name, HintedTexture { blank, ..map }));
        }
        samplers
    }

    pub fn prelude(&self) -> String {
        let mut prelude = String::from("uniform vec4 gl_FragCoord;");
        prelude.extend(INPUTS.map(|(ty, name, _)| format!("uniform {ty} {name};")));
        for (name, _) in self.samplers() {
            prelude += &format!("uniform sampler2D {name};");
        }
        for (ty, name, value) in self.variables() {
            prelude += &format!("{ty} {name} {value};");
        }
        prelude += include_str!("glsl/common.glsl");
        if self.version == Version::Four && self.mentions_any(&DERIVATIVES_IN_Y) {
            prelude += include_str!("glsl/downward.glsl");
        }
        let needed = FUNCTIONS
            .iter()
            .filter(|(_, words)| self.mentions_any(words));
        prelude.extend(needed.map(|(glsl, _)| *glsl));
        prelude
    }

    pub fn roles(&self) -> Vec<(String, Role)> {
        let samplers = self.samplers().into_iter();
        inputs(INPUTS.map(|(_, name, input)| (name, input)))
            .chain(samplers.map(|(name, texture)| (name.into(), Role::HintedTexture(texture))))
            .collect()
    }

    /// Adds the names that stand for values, and the second names of variables.
    pub fn declare(&self, checker: &mut Checker<'_, 's>) -> Outcome<()> {
        for name in self.variables().map(|it| it.1).chain(["TEXTURE"]) {
            let id = checker.variable_named(name).ok_or(Reported)?;
            checker.alias(&format!("spritefx_{name}"), Symbol::Variable(id));
        }
        let screen = match self.version {
            Version::Three => SCREEN_OF_THREE,
            Version::Four => SCREEN_OF_FOUR,
        };
        for (name, glsl) in VALUES.into_iter().chain(screen) {
            checker.define(name, glsl)?;
        }
        if self.mentions("SPECULAR_SHININESS") {
            let glsl = match checker.variable_named("SPECULAR_SHININESS_TEXTURE") {
                Some(_) => "texture(SPECULAR_SHININESS_TEXTURE, UV)",
                None => "vec4(1.0)",
            };
            checker.define("SPECULAR_SHININESS", glsl)?;
        }
        Ok(())
    }

    pub fn room(&self) -> usize {
        let on_screen = [
            "SCREEN_UV",
            "FRAGCOORD",
            "VERTEX",
            "SHADOW_VERTEX",
            "LIGHT_VERTEX",
        ];
        let matrices = ["MODEL_MATRIX", "WORLD_MATRIX"];
        ROOM - SCREEN_WORDS * usize::from(self.mentions_any(&on_screen))
            - TRANSFORM_WORDS * usize::from(self.mentions_any(&matrices))
    }
}

/// The dialect's own names for the variables of `vertex()`.
pub fn vertex_variables() -> impl Iterator<Item = String> {
    let variables = VARIABLES[..VERTEX_VARIABLES].iter();
    variables.map(|(_, name, _)| format!("spritefx_{name}"))
}
