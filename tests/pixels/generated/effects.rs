//! Generates stacks of small, valid effects.

use super::dice::Dice;
use super::expressions::{Expressions, Reads};
use super::stage::{Param, Stage, Step};

const STAGE_NAMES: [&str; 3] = ["first", "second", "third"];
/// The reads of its input that each stage may make, in a stack of one, two and three. Their product
/// stays within what a sprite allows.
const SAMPLES: [u32; 3] = [10, 5, 3];
const TAPS: u32 = 3;

/// Names that mean something to a dialect or to the glue, and must mean nothing in an effect.
const HELPER_NAMES: [&str; 8] = [
    "transition",
    "transition",
    "transition",
    "encode",
    "place",
    "stage0",
    "vertex",
    "read_frame",
];
const GLOBAL_NAMES: [&str; 6] = ["resolution", "time", "tint", "origin", "frame", "hoisted"];

/// Nearly every effect reads its own pixel in the first way.
const OWN_READS: [&str; 6] = [
    "texture(iChannel0, uv)",
    "texture(iChannel0, uv)",
    "texture(iChannel0, uv)",
    "texture(iChannel0, fragCoord / iChannelResolution[0].xy)",
    "textureLod(iChannel0, fragCoord / iResolution.xy, 0.0)",
    "texelFetch(iChannel0, ivec2(fragCoord), 0)",
];

/// What a comparison needs of a stack, for its two routes to be equal.
#[derive(Clone, Copy)]
pub struct Rules {
    pub min_stages: u32,
    /// The most that any stage does.
    pub reads: Reads,
    pub may_pad: bool,
    pub must_keep_transparency: bool,
    /// Whether the first stage may ignore its input and leave alpha unwritten.
    pub may_ignore_input: bool,
    /// Whether stages may be off. A cut through scratch space stays if its cause is off, so there
    /// must then be no stage between the two.
    pub has_switches: bool,
}

impl Rules {
    pub const ANY: Self = Self {
        min_stages: 1,
        reads: Reads::Anywhere,
        may_pad: true,
        must_keep_transparency: false,
        may_ignore_input: false,
        has_switches: false,
    };
}

pub fn stack(dice: &mut Dice, rules: Rules) -> Vec<Stage> {
    let count = dice.pick(&[1, 1, 1, 2, 2, 3]).max(rules.min_stages) as usize;
    // One stage that does not keep transparency stops the sprite from shrinking, so the whole
    // stack decides.
    let keeps_transparency = rules.must_keep_transparency || dice.chance(0.6);
    let mut stages = Vec::new();
    for index in 0..count {
        let reads = dice.pick(&[Reads::InPlace, rules.reads, rules.reads]);
        let writer = Writer {
            expressions: Expressions {
                dice,
                reads,
                samples_left: SAMPLES[count - 1] - 1,
                // Later stages read an alpha that may lie flat along any threshold.
                tests_alpha: index == 0,
            },
            rules,
            keeps_transparency,
            index,
            count,
            names: Vec::new(),
        };
        stages.push(writer.stage());
    }
    stages
}

struct Writer<'a> {
    expressions: Expressions<'a>,
    rules: Rules,
    keeps_transparency: bool,
    index: usize,
    count: usize,
    /// The helpers and globals so far.
    names: Vec<String>,
}

fn step(code: String) -> Step {
    Step {
        declarations: String::new(),
        code,
    }
}

impl Writer<'_> {
    fn dice(&mut self) -> &mut Dice {
        self.expressions.dice
    }

    fn stage(mut self) -> Stage {
        let ignores_input =
            self.rules.may_ignore_input && self.index == 0 && self.dice().chance(0.25);
        let kinds: &[fn(&mut Self) -> Step] = if ignores_input {
            &[Self::blend, Self::out_helper, Self::global]
        } else {
            &[
                Self::blend,
                Self::blend,
                Self::read,
                Self::read,
                Self::branch,
                Self::proved_loop,
                Self::open_loop,
                Self::sampler_helper,
                Self::sampler_helper,
                Self::out_helper,
                Self::global,
                Self::derivative,
                Self::field,
                Self::alpha,
                Self::alpha,
            ]
        };
        let mut steps = Vec::new();
        for _ in 0..self.dice().whole(1..=4) {
            let kind = self.dice().pick(kinds);
            steps.push(kind(&mut self));
        }
        // This comes last, as derivatives are undefined after it.
        let exits = !ignores_input && self.dice().chance(0.25);
        if exits {
            steps.push(self.exit());
        }
        let is_padded = self.rules.may_pad && !self.keeps_transparency && self.dice().chance(0.5);
        let padding = self.dice().pick(&["2", "u_reach", "u_reach + 1.0"]);
        let own_read = self.dice().pick(&OWN_READS);
        let can_rest = !ignores_input && !exits && own_read.starts_with("texture(");
        Stage {
            name: STAGE_NAMES[self.index],
            params: Param::all(self.dice()),
            padding: is_padded.then_some(padding),
            own_read: (!ignores_input).then_some(own_read),
            steps,
            rests: can_rest && self.dice().chance(0.5),
            reads_companion: false,
            grid: None,
            variant: None,
            switch: None,
        }
    }

    fn name(&mut self, choices: &[&str]) -> String {
        let mut name = self.dice().pick(choices).to_owned();
        if self.names.contains(&name) {
            name += &format!("_{}", self.names.len());
        }
        self.names.push(name.clone());
        name
    }

    /// A read where neighbouring pixels may take another path. A later stage's read of its input
    /// would take the earlier stages' `texture` calls there too, so it reads channel 1.
    fn read_in_branch(&mut self) -> String {
        if self.index == 0 {
            self.expressions.read(true)
        } else {
            "textureLod(iChannel1, uv, 0.0)".into()
        }
    }

    fn blend(&mut self) -> Step {
        let paint = self.expressions.paint();
        let field = self.expressions.field(2);
        step(match self.dice().whole(0..=2) {
            0 => format!("color = mix(color, {paint}, {field});"),
            1 => format!("color *= 0.25 + 0.75 * {field};"),
            _ => format!("{{ float k = {field}; color = 0.5 * (color + k * {paint}); }}"),
        })
    }

    fn read(&mut self) -> Step {
        let read = self.expressions.read(false);
        let channel = self.dice().pick(&["r", "g", "b", "rb"]);
        step(match self.dice().whole(0..=2) {
            0 => format!("color.{channel} = {read}.{channel};"),
            1 => format!("color = mix(color, {read}.rgb, 0.5);"),
            _ => format!("{{ vec4 near = {read}; color = mix(color, near.rgb, 0.5 * near.a); }}"),
        })
    }

    fn branch(&mut self) -> Step {
        let condition = self.expressions.condition();
        let first = self.blend().code;
        let second = match self.dice().whole(0..=2) {
            0 => format!("color = {}.gbr;", self.read_in_branch()),
            1 => format!("alpha *= {};", self.expressions.field(0)),
            _ => self.blend().code,
        };
        step(if self.dice().chance(0.8) {
            format!("if ({condition}) {{ {first} }} else {{ {second} }}")
        } else {
            format!("switch (u_count) {{ case 0: break; case 1: {first} default: {second} }}")
        })
    }

    /// A loop whose number of rounds the compiler can prove.
    fn proved_loop(&mut self) -> Step {
        let sampler = self.expressions.sampler(TAPS);
        let place = match self.expressions.reads {
            Reads::InPlace => "uv",
            _ => "uv + vec2(i - 1, 0) / iResolution.xy",
        };
        let result = if self.keeps_transparency {
            "color = 0.5 * (color + sum.rgb);"
        } else {
            "color = 0.5 * (color + sum.rgb); alpha = 0.5 * (alpha + sum.a);"
        };
        step(format!(
            "{{ vec4 sum = vec4(0.0); for (int i = 0; i < {TAPS}; i++) \
             sum += texture({sampler}, {place}) / {TAPS}.0; {result} }}"
        ))
    }

    /// A loop whose end depends on a parameter or on the position.
    fn open_loop(&mut self) -> Step {
        // The reads of such a loop have no bound, which only a lone stage can afford.
        let paint = if self.count == 1 && self.dice().chance(0.5) {
            format!("{}.rgb", self.read_in_branch())
        } else {
            self.expressions.paint()
        };
        let body = format!("color = mix(color, {paint}, 0.25);");
        let slope = self.expressions.slope();
        step(match self.dice().whole(0..=2) {
            0 => format!("for (int i = 0; i < u_count; i++) {body}"),
            1 => format!("for (float x = {slope}; x < u_edge; x += 0.25) {body}"),
            _ => format!(
                "{{ float x = {slope}; do {{ x += 0.25; if (x < u_edge) continue; {body} }} \
                 while (x < 0.9137); }}"
            ),
        })
    }

    /// One helper, called with two samplers and different arguments.
    fn sampler_helper(&mut self) -> Step {
        let name = self.name(&HELPER_NAMES);
        let mut samplers = [self.expressions.sampler(1), "iChannel1"];
        if self.dice().chance(0.5) {
            samplers.reverse();
        }
        let [first, second] = samplers.map(|sampler| {
            let place = self.expressions.place();
            let phase = self.expressions.uniform();
            format!("{name}({sampler}, {place}, {phase})")
        });
        Step {
            declarations: format!(
                "vec4 {name}(sampler2D image, vec2 at, float phase) {{
    float gain = 0.5 + 0.5 * cos(phase * 3.0);
    return texture(image, at) * gain;\n}}\n"
            ),
            code: format!("color = (color + {first}.rgb + {second}.rgb) / 3.0;"),
        }
    }

    /// A helper that writes its parameters, among them a copy of the position.
    fn out_helper(&mut self) -> Step {
        let name = self.name(&HELPER_NAMES);
        let inner = self.expressions.field(1);
        let outer = self.expressions.field(0);
        let target = self.dice().pick(&["color.g", "alpha"]);
        Step {
            declarations: format!(
                "void {name}(vec2 fragCoord, inout vec2 uv, inout vec3 color, out float k) {{
    k = {inner};
    uv = uv.yx;
    color = mix(color, color.brg, k);\n}}\n"
            ),
            code: format!(
                "{{ vec2 uv = uv; float k; {name}(fragCoord, uv, color, k); \
                 {target} *= 0.5 + 0.25 * (k + {outer}); }}"
            ),
        }
    }

    /// A global that a helper changes between two reads of it.
    fn global(&mut self) -> Step {
        let global = self.name(&GLOBAL_NAMES);
        let helper = self.name(&HELPER_NAMES);
        let first = self.dice().literal(0.0, 1.0);
        let next = self.expressions.uniform();
        let field = self.expressions.field(0);
        Step {
            declarations: format!(
                "float {global} = {first};
float {helper}(float x) {{ {global} = 0.5 * ({global} + x); return {global} * {global}; }}\n"
            ),
            code: format!(
                "color.r = mix(color.r, {helper}({next}), 0.5); \
                 color.b = mix(color.b, {helper}({field}), 0.5); color.g *= 1.0 - 0.5 * {global};"
            ),
        }
    }

    fn may_cut(&self) -> bool {
        !self.rules.has_switches || self.count < 3
    }

    /// Reads a blur, a blur of a function, or the distance.
    fn field(&mut self) -> Step {
        if !self.may_cut() {
            return self.blend();
        }
        let name = self.name(&["field"]);
        let (declarations, paint) = match self.dice().whole(0..=2) {
            0 => (
                format!("uniform sampler2D {name}; // @blur 0.5 * u_reach\n"),
                "near.rgb * near.a",
            ),
            1 => (
                format!(
                    "uniform sampler2D {name}; // @blur 0.5 * u_reach of {name}_source
vec4 {name}_source(vec2 at) {{
    return vec4(u_color, texture(iChannel0, at / iResolution.xy).a);\n}}\n"
                ),
                "near.bgr * near.a",
            ),
            _ => (
                format!("uniform sampler2D {name}; // @input distance\n// @distance 2.0\n"),
                "near.zzw",
            ),
        };
        Step {
            declarations,
            code: format!(
                "{{ vec4 near = texture({name}, uv); color = mix(color, {paint}, 0.5); }}"
            ),
        }
    }

    fn derivative(&mut self) -> Step {
        if self.index + 1 < self.count && !self.may_cut() {
            return self.blend();
        }
        let slope = self.expressions.slope();
        let value = self.dice().pick(&["own.a", "own.g", "own.r * own.a"]);
        step(match self.dice().whole(0..=3) {
            0 => format!(
                "{{ float d = {slope} - u_edge; \
                 color *= 0.5 + 0.5 * clamp(d / (4.0 * fwidth(d)), -1.0, 1.0); }}"
            ),
            1 => format!("color.b = clamp(0.5 + 4.0 * dFdy({slope}), 0.0, 1.0);"),
            2 => format!("color = mix(color, u_color, 0.25 * fwidth({value}));"),
            _ => format!("color.r = 0.5 + 0.5 * dFdx({value});"),
        })
    }

    fn alpha(&mut self) -> Step {
        let field = self.expressions.field(1);
        let last_kind = if self.keeps_transparency { 1 } else { 5 };
        step(match self.dice().whole(0..=last_kind) {
            0 => format!("alpha *= 0.25 + 0.75 * {field};"),
            1 => format!("alpha = min(alpha, {field});"),
            2 => format!("alpha = max(alpha, 0.5 * {field});"),
            3 => "alpha = 1.0 - 0.5 * alpha;".into(),
            _ => format!("alpha = max(alpha, {}.a);", self.expressions.read(false)),
        })
    }

    fn exit(&mut self) -> Step {
        let condition = self.expressions.condition();
        step(if self.dice().chance(0.6) {
            format!("if ({condition}) discard;")
        } else {
            format!("if ({condition}) {{ fragColor = vec4(color.bgr, alpha); return; }}")
        })
    }
}
