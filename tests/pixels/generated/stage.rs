//! One generated effect, kept in parts so that a failing one can be cut down.

use super::dice::Dice;

/// The farthest that a stage reads from its own pixel, in texels.
pub const MAX_REACH: u32 = 3;

const INPUTS: [&str; 4] = ["world_position", "screen_position", "screen_uv", "flipped"];

/// The variants of a mixture, which sprites take in turn. One with no stages is plain.
pub const VARIANTS: usize = 3;
/// It shares no factor with [`VARIANTS`], so that each variant meets every turn.
const SWITCH_TURNS: usize = 4;

/// Statements that change `color` and `alpha`, and keep both in 0..1. No step needs another.
#[derive(Clone)]
pub struct Step {
    /// The helpers and globals that only this step uses.
    pub declarations: String,
    pub code: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Sprite,
    Shared,
    /// Left out of `Options::fields`, on the routes that bake.
    Baked,
}

#[derive(Clone)]
pub struct Param {
    pub ty: &'static str,
    /// Its Rust name. The uniform has `u_` before it.
    pub name: &'static str,
    pub scope: Scope,
    /// The default, and then other values that sprites take in turn.
    pub values: [String; 3],
}

impl Param {
    /// Every parameter that a step may name.
    pub fn all(dice: &mut Dice) -> Vec<Self> {
        let mut param = |ty, name, value: fn(&mut Dice) -> String| Self {
            ty,
            name,
            scope: dice.pick(&[Scope::Sprite, Scope::Sprite, Scope::Shared, Scope::Baked]),
            values: [(); 3].map(|()| value(dice)),
        };
        vec![
            param("float", "amount", |dice| {
                let between = dice.literal(0.0, 1.0);
                dice.pick(&["0.0", "1.0", &between, &between]).into()
            }),
            param("float", "edge", |dice| dice.literal(0.2, 0.8)),
            param("float", "softness", |dice| {
                let soft = dice.literal(0.2, 0.5);
                dice.pick(&["0.0", &soft]).into()
            }),
            param("vec3", "color", |dice| {
                [(); 3].map(|()| dice.literal(0.0, 1.0)).join(", ")
            }),
            param("vec2", "shift", |dice| {
                let texels = ["-2.0", "-1.0", "0.0", "1.0", "2.0"];
                [(); 2].map(|()| dice.pick(&texels)).join(", ")
            }),
            param("int", "count", |dice| dice.whole(0..=3).to_string()),
            param("bool", "flag", |dice| dice.chance(0.5).to_string()),
            param("float", "reach", |dice| {
                dice.pick(&["0.0", "1.0", "1.5", "3.0"]).into()
            }),
        ]
    }

    pub fn value(&self, sprite: usize) -> &str {
        match self.scope {
            Scope::Sprite => &self.values[sprite % self.values.len()],
            Scope::Shared => &self.values[1],
            Scope::Baked => &self.values[0],
        }
    }

    fn declaration(&self) -> String {
        let Self { ty, name, .. } = self;
        let default = &self.values[0];
        let scope = match self.scope {
            Scope::Sprite => "",
            Scope::Shared => " shared",
            Scope::Baked => " \"Baked\"",
        };
        format!("uniform {ty} u_{name}; // @param = {default}{scope}\n")
    }
}

#[derive(Clone)]
pub struct Stage {
    pub name: &'static str,
    pub params: Vec<Param>,
    /// What follows `@padding`.
    pub padding: Option<&'static str>,
    /// What follows `@vertex bend`, if it moves a sprite's vertices.
    pub grid: Option<&'static str>,
    /// The read of its own pixel. With none, it ignores its input and never writes alpha, as many
    /// Shadertoy shaders do.
    pub own_read: Option<&'static str>,
    pub steps: Vec<Step>,
    /// Whether it gives its picture where `u_amount` is zero, and says so with `@rest`.
    pub rests: bool,
    /// Whether it reads a companion wherever it would read its picture.
    pub reads_companion: bool,
    /// In a mixture, the variant that it is a stage of.
    pub variant: Option<usize>,
    /// If it is optional, whether it is on, for each sprite in turn.
    pub switch: Option<[bool; SWITCH_TURNS]>,
}

impl Stage {
    pub fn used_params(&self) -> impl Iterator<Item = &Param> {
        let code = self.code();
        self.params
            .iter()
            .filter(move |param| code.contains(&format!("u_{}", param.name)))
    }

    pub fn is_on(&self, sprite: usize) -> bool {
        self.variant
            .is_none_or(|variant| variant == sprite % VARIANTS)
            && self.switch.is_none_or(|turns| turns[sprite % SWITCH_TURNS])
    }

    pub fn source(&self) -> String {
        let uniforms: String = self.used_params().map(Param::declaration).collect();
        let mut code = self.code();
        if self.reads_companion {
            let declaration = "uniform sampler2D twin; // @texture companion\n";
            code = format!("{declaration}{}", code.replace("iChannel0", "twin"));
        }
        let inputs = INPUTS.iter().filter(|name| code.contains(*name));
        let inputs = inputs.map(|name| format!("uniform vec2 {name}; // @input {name}\n"));
        uniforms + &inputs.collect::<String>() + &code
    }

    fn code(&self) -> String {
        let mut text = String::new();
        if let Some(padding) = self.padding {
            text += &format!("// @padding {padding}\n");
        }
        if let Some(grid) = self.grid {
            text += &format!(
                "// @vertex bend {grid}
// @travel 3.0 * u_amount
vec2 bend(vec2 at) {{
    return at + 3.0 * u_amount * sin(at.yx / iResolution.yx * 2.0 + iTime + u_edge);\n}}\n"
            );
        }
        if self.rests {
            text += "// @rest u_amount == 0.0\n";
        }
        for step in &self.steps {
            text += &step.declarations;
        }
        let own = match self.own_read {
            Some(_) if self.rests => "texture(iChannel0, uv)",
            Some(read) => read,
            None => "vec4(uv, 0.5, 1.0)",
        };
        text += &format!(
            "void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
    vec2 uv = fragCoord / iResolution.xy;
    vec4 own = {own};
    vec3 color = own.rgb;
    float alpha = own.a;\n"
        );
        for step in &self.steps {
            text += &format!("    {}\n", step.code);
        }
        text + match self.own_read {
            Some(_) if self.rests => {
                "    fragColor = u_amount == 0.0 ? own : vec4(color, alpha);\n}\n"
            }
            Some(_) => "    fragColor = vec4(color, alpha);\n}\n",
            None => "    fragColor.rgb = color;\n}\n",
        }
    }
}
