//! Random GLSL expressions that are well conditioned.
//!
//! Every value is in 0..1, and no operation magnifies an error in what was read. A value jumps only
//! where the position or the alpha of the art crosses a threshold, which a slight move of the
//! sprite also brings about. `verdict` relies on that.

use super::dice::Dice;

/// Each input has the name that `@input` takes.
const LOCATION_FIELDS: [&str; 4] = [
    "(0.5 + 0.5 * sin(dot(world_position, vec2(0.05, 0.08))))",
    "(0.5 + 0.5 * cos(dot(screen_position, vec2(0.07, -0.04))))",
    "clamp(screen_uv.y, 0.0, 1.0)",
    "dot(flipped, vec2(0.6, 0.3))",
];

/// Where a stage may read its input.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    InPlace,
    /// At the centres of texels, where no filter matters.
    WholeTexels,
    Anywhere,
}

/// Each may name `fragCoord`, `uv` and the parameters.
pub struct Expressions<'a> {
    pub dice: &'a mut Dice,
    pub reads: Reads,
    /// The reads of channel 0 that the stage may still make.
    pub samples_left: u32,
    /// Whether it may compare the alpha that it read with a threshold.
    pub tests_alpha: bool,
}

impl Expressions<'_> {
    /// A `float` that is linear in the position, and about 0..1 across the frame.
    pub fn slope(&mut self) -> String {
        self.dice
            .pick(&[
                "uv.x",
                "uv.y",
                "(1.0 - uv.y)",
                "(0.5 * (uv.x + uv.y))",
                "(fragCoord.x / iResolution.x)",
                "dot(uv, vec2(0.75, 0.25))",
                "(mat2(0.8, 0.6, -0.6, 0.8) * (uv - 0.5) + 0.5).x",
            ])
            .into()
    }

    /// A `float` that is the same across a sprite.
    pub fn uniform(&mut self) -> String {
        let number = self.dice.literal(0.1, 1.0);
        match self.dice.whole(0..=7) {
            0 => number,
            1 => "u_amount".into(),
            2 => format!("(0.5 + 0.5 * sin(iTime * 3.0 + {number}))"),
            3 => format!("mix(iSeed, u_amount, {number})"),
            4 => format!("(u_flag ? u_edge : {number})"),
            5 => format!("min({number} / (8.0 * u_softness), 1.0)"),
            6 => "(float(u_count) / 3.0)".into(),
            _ => format!("pow(u_edge, 1.0 + {number})"),
        }
    }

    /// A wipe, which divides by zero when it is hard.
    fn wipe(&mut self) -> String {
        let slope = self.slope();
        match self.dice.whole(0..=3) {
            0 => format!("clamp(({slope} - u_edge) / u_softness, 0.0, 1.0)"),
            1 => format!("clamp((u_edge - {slope}) * (0.5 / u_softness) + 0.5, 0.0, 1.0)"),
            2 => format!("min(abs(({slope} - u_edge) / u_softness), 1.0)"),
            _ => format!("smoothstep(u_edge - u_softness, u_edge + u_softness, {slope})"),
        }
    }

    /// A `float` that reads no texture.
    pub fn field(&mut self, depth: u32) -> String {
        let slope = self.slope();
        let number = self.dice.literal(0.2, 0.8);
        match self.dice.whole(0..=if depth == 0 { 8 } else { 12 }) {
            0 | 1 => self.uniform(),
            2 | 3 => self.wipe(),
            4 => format!("(0.5 + 0.5 * cos({slope} * 5.0 + {}))", self.uniform()),
            5 => format!("fract({slope} * 2.0 + {number})"),
            6 => format!("min(distance(uv, vec2({number})), 1.0)"),
            7 => "mod(floor(fragCoord.x / 4.0) + floor(fragCoord.y / 4.0), 2.0)".into(),
            8 => self.dice.pick(&LOCATION_FIELDS).into(),
            9 => format!("({} * {})", self.field(depth - 1), self.field(depth - 1)),
            10 => format!("max({}, {})", self.field(depth - 1), self.field(depth - 1)),
            11 => format!("(1.0 - {})", self.field(depth - 1)),
            _ => format!("({slope} < {number} ? {} : 1.0)", self.field(depth - 1)),
        }
    }

    /// A `bool`. It may also name `own`.
    pub fn condition(&mut self) -> String {
        let threshold = self.dice.literal(0.3, 0.7);
        match self.dice.whole(0..=if self.tests_alpha { 6 } else { 4 }) {
            0 => "u_flag".into(),
            1 => "u_count > 1".into(),
            2 => format!("{} > {threshold}", self.slope()),
            3 => format!("{} < {threshold} && u_amount > 0.0", self.slope()),
            4 => format!("!u_flag || {} > u_edge", self.slope()),
            5 => "own.a == 0.0".into(),
            _ => self.dice.pick(&["own.a < 0.3737", "own.a > 0.6337"]).into(),
        }
    }

    /// A `vec2` of texels, within `stage::MAX_REACH`.
    fn offset(&mut self) -> String {
        let is_whole = self.reads == Reads::WholeTexels;
        match self.dice.whole(0..=if is_whole { 1 } else { 3 }) {
            0 => "u_shift".into(),
            1 => format!("vec2({})", self.whole_offset()),
            2 => format!("vec2({}, -0.7137)", self.dice.literal(-2.0, 2.0)),
            _ => "vec2(1.7 * sin(uv.y * 4.0 + iTime), 0.0)".into(),
        }
    }

    fn whole_offset(&mut self) -> &'static str {
        self.dice
            .pick(&["1, 0", "-2, 0", "0, 1", "-1, -1", "2, -3"])
    }

    /// A `vec2` at which to read the input.
    pub fn place(&mut self) -> String {
        if self.reads == Reads::InPlace || self.dice.chance(0.2) {
            return "uv".into();
        }
        if self.reads == Reads::Anywhere && self.dice.chance(0.2) {
            let far = ["vec2(1.0 - uv.x, uv.y)", "(uv - 0.5) * 1.3137 + 0.5"];
            return self.dice.pick(&far).into();
        }
        format!("uv + {} / iResolution.xy", self.offset())
    }

    /// Channel 0, if the stage can afford that many more reads of it, and otherwise channel 1.
    pub fn sampler(&mut self, samples: u32) -> &'static str {
        if self.samples_left < samples {
            return "iChannel1";
        }
        self.samples_left -= samples;
        "iChannel0"
    }

    /// A `vec4` from a texture. In a branch, GLSL leaves the mip level of `texture` undefined.
    pub fn read(&mut self, is_in_branch: bool) -> String {
        let place = self.place();
        let sampler = if self.dice.chance(0.85) {
            self.sampler(1)
        } else {
            "iChannel1"
        };
        let moves = self.reads != Reads::InPlace && sampler == "iChannel0";
        let offset = self.whole_offset();
        match self.dice.whole(0..=5) {
            0 if moves => {
                format!("texelFetch({sampler}, ivec2(floor(fragCoord)) + ivec2({offset}), 0)")
            }
            1 if moves && !is_in_branch => format!("textureOffset({sampler}, uv, ivec2({offset}))"),
            2 if self.reads == Reads::Anywhere => format!("textureLod({sampler}, {place}, 1.5)"),
            _ if is_in_branch => format!("textureLod({sampler}, {place}, 0.0)"),
            _ => format!("texture({sampler}, {place})"),
        }
    }

    /// A `vec3` that reads no texture. It may also name `color`.
    pub fn paint(&mut self) -> String {
        match self.dice.whole(0..=4) {
            0 => "u_color".into(),
            1 => "color.gbr".into(),
            2 => "(1.0 - color)".into(),
            3 => "vec3(dot(color, vec3(0.3, 0.6, 0.1)))".into(),
            _ => format!("vec3({}, {}, 0.5)", self.field(0), self.uniform()),
        }
    }
}
