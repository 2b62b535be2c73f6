//! The shaders that the tests of the compiler's output go through.

use spritefx::Effect;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::describe::Shader;

pub struct Sample {
    pub name: String,
    pub effect: Effect,
}

impl Sample {
    fn new(name: &str, sources: &[ShaderSource]) -> Self {
        let options = Options {
            spirv: true,
            ..Options::default()
        };
        let compiled = compile(sources, &options).unwrap_or_else(|error| panic!("{error}"));
        Self {
            name: name.into(),
            effect: compiled.effect,
        }
    }

    pub fn passes(&self) -> impl Iterator<Item = &Shader> {
        self.effect.passes.iter().map(|pass| &pass.shader)
    }

    pub fn shaders(&self) -> impl Iterator<Item = &Shader> {
        self.passes().chain(&self.effect.sprite)
    }
}

/// The extended text of a few sprite shaders. They all have the same glue.
pub fn extended() -> Vec<(String, String)> {
    let lit = "uniform sampler2D normals; // @texture companion
        void mainImage(out vec4 O, vec2 U) {
            O = texture(normals, U) * texelFetch(iChannel0, ivec2(U), 0);
        }";
    let lit = Sample::new("lit", &[ShaderSource::text("lit", lit)]);
    let text = |sample: Sample| {
        let shader = sample.effect.sprite.as_ref().unwrap();
        (sample.name, shader.extended_wgsl.to_string())
    };
    [lit, mixture()].map(text).into()
}

pub fn library() -> Vec<Sample> {
    let names = spritefx_effects::EFFECTS.iter().map(|file| file.name);
    names
        .map(|name| Sample::new(name, &[ShaderSource::file(name)]))
        .collect()
}

pub fn folder(name: &str) -> Vec<Sample> {
    let mut samples = Vec::new();
    for entry in std::fs::read_dir(format!("tests/{name}")).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        samples.push(Sample::new(stem, &[ShaderSource::file(&path)]));
    }
    assert!(!samples.is_empty());
    samples
}

fn mixture() -> Sample {
    let file = ShaderSource::file;
    let variants = [
        ShaderSource::variant("plain", []),
        ShaderSource::variant("picked", [file("outline")]),
        ShaderSource::variant("hurt", [file("flash").optional(), file("dissolve")]),
    ];
    Sample::new("mixture", &variants)
}

pub fn all() -> impl Iterator<Item = Sample> {
    let groups = [
        library(),
        folder("dialects"),
        folder("cases"),
        folder("shaders/wgsl"),
    ];
    groups.into_iter().flatten().chain([mixture()])
}
