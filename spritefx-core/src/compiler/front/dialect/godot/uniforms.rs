//! Makes a parameter or a texture of each uniform, from its hints.

use super::hints::{Hint, Kind, WHITE};
use super::syntax::Uniform;
use super::usage::mentioned;
use crate::compiler::front::annotation::{Origin, Slot};
use crate::compiler::front::dialect::described::{add_choice, covering_default};
use crate::compiler::front::dialect::passes::{HintedParam, HintedTexture, Role};
use crate::compiler::front::glsl::check::{Checker, InterfaceVariable};
use crate::compiler::front::glsl::parse::parse_expression;
use crate::compiler::front::glsl::preprocess::{Token, TokenKind};
use crate::compiler::front::glsl::tree::{Type, Variable};
use crate::compiler::front::interface::{WireSource, blank_param};
use crate::compiler::front::names;
use crate::compiler::source::{Outcome, Reported, Sources, limits};
use crate::{Filter, Param, Scalar, TextureSlot, Wrap, abi};

/// The Rust names so far. Those that differ only in underscores would give one Rust type.
#[derive(Default)]
struct Names(naga::FastHashSet<String>);

impl Names {
    /// `uniform`'s own Rust name if that is free. Godot tells `color` from `Color` and `_color`.
    fn take(&mut self, uniform: &str) -> String {
        let own = names::rust_name(uniform);
        let flat = |name: &str| name.replace('_', "");
        let numbered = (self.0.len() + 1..).map(|number| format!("{own}_{number}"));
        let mut candidates = [own.clone(), format!("{own}_2")]
            .into_iter()
            .chain(numbered);
        let free = candidates.find(|name| self.0.insert(flat(name)));
        free.unwrap_or_default()
    }
}

pub fn roles<'s>(
    checker: &mut Checker<'_, 's>,
    uniforms: &naga::FastHashMap<usize, Uniform<'s>>,
    declared: &[InterfaceVariable],
) -> Vec<(String, Role)> {
    let mut param_names = Names::default();
    let mut texture_names = Names::default();
    let channels = (0..abi::CHANNELS).map(|index| format!("channel{index}"));
    texture_names.0.extend(channels);
    texture_names.0.insert(TextureSlot::BACKDROP.into());

    let processors = ["fragment", "vertex"].map(|name| checker.functions_named(name));
    let reached = checker.program().call_order(&processors.concat());
    let read = mentioned(checker.program(), &reached.unwrap_or_default());

    let mut roles = Vec::new();
    // With more, the binder reports that they are past a limit.
    let most = limits::UNIFORM_WORDS as usize + limits::TEXTURES * limits::PASSES;
    for variable in declared.iter().take(most) {
        let Some(uniform) = uniforms.get(&variable.tokens.start) else {
            continue;
        };
        let Variable { name, ty, .. } = checker.program()[variable.id].clone();
        let types = &checker.program().types;
        let element = types.array(ty).map_or(ty, |(element, _)| element);
        let role = if let Some(ty) = types.param_type(ty) {
            let mut param = blank_param(&name, ty);
            param.name = param_names.take(&name).into();
            hinted_param(checker, uniform, variable, param).map(|param| {
                Role::HintedParam(HintedParam {
                    origin: origin(&checker.session.sources, uniform, &param),
                    param,
                    is_per_sprite: uniform.scope == "instance",
                    is_read: read.contains(&variable.id),
                })
            })
        } else if matches!(element, Type::Sampler(_)) {
            let own = texture_names.take(&name);
            let is_renamed = own != names::rust_name(&name);
            let uniform_name = if is_renamed { own } else { name.to_string() };
            hinted_texture(checker, uniform, ty, uniform_name).map(Role::HintedTexture)
        } else {
            continue;
        };
        roles.extend(role.map(|role| (name.to_string(), role)));
    }
    roles
}

/// A tool writes numbers with commas between them. A choice, which it writes by name, has no place.
fn origin(sources: &Sources<'_>, uniform: &Uniform<'_>, param: &Param) -> Option<Origin> {
    const SIGN: &str = " = ";
    const OPENERS: [[&str; 3]; 4] = [
        [" = vec2(", " = vec3(", " = vec4("],
        [" = ivec2(", " = ivec3(", " = ivec4("],
        [" = uvec2(", " = uvec3(", " = uvec4("],
        [" = bvec2(", " = bvec3(", " = bvec4("],
    ];
    let ty = param.ty;
    let is_plain = ty.columns == 1 && ty.length.is_none() && param.choices.is_empty();
    let span = uniform.default.filter(|_| is_plain)?;
    let scalars = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool];
    let (opener, closer) = match ty.rows as usize {
        1 => (SIGN, ""),
        rows => (
            OPENERS[scalars.iter().position(|&it| it == ty.scalar)?][rows - 2],
            ")",
        ),
    };
    let has_sign = span.start < span.end;
    let prefix = &opener[if has_sign { SIGN.len() } else { 0 }..];
    Origin::new(sources, Slot::insertion(span, prefix).with_suffix(closer))
}

fn misfit(checker: &mut Checker<'_, '_>, hint: &Hint<'_>, ty: impl ToString) -> Reported {
    let wanted = match hint.kind {
        Kind::Color => "a `vec3`, a `vec4` or a sampler",
        Kind::Range => "a `float` or an `int`",
        Kind::Enum => "an `int`",
        Kind::Screen => "a `sampler2D`",
        _ => "a sampler",
    };
    let message = format!(
        "`{}` is for {wanted}, not a `{}`",
        hint.name.text,
        ty.to_string()
    );
    checker.session.errors.error(hint.name.span, message)
}

fn hinted_param<'s>(
    checker: &mut Checker<'_, 's>,
    uniform: &Uniform<'s>,
    variable: &InterfaceVariable,
    mut param: Param,
) -> Outcome<Param> {
    let ty = param.ty;
    let is_vector = ty.columns == 1 && ty.scalar != Scalar::Bool;
    for hint in &uniform.hints {
        match hint.kind {
            Kind::Color if is_vector && ty.scalar == Scalar::Float && ty.rows >= 3 => {
                param.color = true;
            }
            Kind::Range if is_vector => read_range(checker, hint, &mut param)?,
            Kind::Enum if ty.scalar == Scalar::Int && ty.rows == 1 => {
                read_choices(checker, hint, &mut param)?;
            }
            Kind::Ignored => {}
            _ => return Err(misfit(checker, hint, ty)),
        }
    }
    match &variable.initial {
        Some(words) => param.default = words.to_vec().into(),
        // A colour starts as opaque black.
        None if param.color && ty.rows == 4 && ty.length.is_none() => {
            param.default.to_mut()[3] = Scalar::Float.encode(1.0);
        }
        None => {}
    }
    // Only Godot's inspector keeps to a hint, so a default may lie outside it.
    param.range = param.range.map(|range| covering_default(range, &param));
    if ty.length.is_some() {
        param.choices = Vec::new().into();
    } else if !param.choices.is_empty() {
        let value = param.default[0].cast_signed();
        add_choice(&mut param, value, value.to_string());
    }
    param.group = uniform.group.to_owned().into();
    param.doc = uniform.doc.clone().into();
    param.shared = uniform.scope == "global";
    Ok(param)
}

fn read_range<'s>(
    checker: &mut Checker<'_, 's>,
    hint: &Hint<'s>,
    param: &mut Param,
) -> Outcome<()> {
    let scalar = param.ty.scalar;
    let mut number = |tokens: &Vec<Token<'s>>| {
        let written = parse_expression(tokens, &mut checker.session.errors)?;
        let number = checker.expression(&written)?.number();
        let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
            let message = "`hint_range` takes constant numbers";
            checker.session.errors.error(written.span, message)
        })?;
        Ok(scalar.decode(scalar.encode(number)))
    };
    let numbers: Vec<f64> = hint
        .arguments
        .iter()
        .map(&mut number)
        .collect::<Outcome<_>>()?;
    let ([first, second] | [first, second, _]) = numbers[..] else {
        let message = "write `hint_range(min, max)` or `hint_range(min, max, step)`";
        return Err(checker.session.errors.error(hint.name.span, message));
    };
    param.range = Some((first.min(second), first.max(second)));
    param.step = numbers.get(2).copied().filter(|&step| step > 0.0);
    Ok(())
}

/// Each is `"Label"` or `"Label:value"`. One with no value follows the one before.
fn read_choices(checker: &mut Checker<'_, '_>, hint: &Hint<'_>, param: &mut Param) -> Outcome<()> {
    let errors = &mut checker.session.errors;
    let form = "write `hint_enum(\"First\", \"Second\", \"Other:10\")`";
    if !(1..=limits::CHOICES).contains(&hint.arguments.len()) {
        let message = format!("`hint_enum` takes from 1 to {} names", limits::CHOICES);
        return Err(errors.error(hint.name.span, message));
    }
    let mut next = 0_i32;
    for argument in &hint.arguments {
        let text = match argument[..] {
            [token, _] if token.kind == TokenKind::Text => &token.text[1..token.text.len() - 1],
            _ => return Err(errors.error(argument[0].span, form)),
        };
        let numbered = text.rsplit_once(':');
        let numbered =
            numbered.and_then(|(label, value)| Some((label, value.trim().parse().ok()?)));
        let (label, value) = numbered.unwrap_or((text, next));
        add_choice(param, value, label.replace("\\\"", "\""));
        next = value.wrapping_add(1);
    }
    Ok(())
}

fn hinted_texture(
    checker: &mut Checker<'_, '_>,
    uniform: &Uniform<'_>,
    ty: Type,
    name: String,
) -> Outcome<HintedTexture> {
    let mut texture = HintedTexture::new(WireSource::Named {
        uniform: name,
        label: None,
        file: String::new(),
    });
    texture.blank = WHITE;
    for hint in &uniform.hints {
        match hint.kind {
            Kind::Filter(filter) => texture.wire.filter = Some(filter),
            Kind::Wrap(wrap) => texture.wire.wrap = Some(wrap),
            Kind::Blank(color) => texture.blank = color,
            Kind::Screen if Type::from_name("sampler2D") == Some(ty) => {
                texture.wire.source = WireSource::Backdrop;
            }
            Kind::Color | Kind::Ignored => {}
            _ => return Err(misfit(checker, hint, checker.program().types.name(ty))),
        }
    }
    if texture.wire.source != WireSource::Backdrop {
        return Ok(texture);
    }
    let has_levels = |hint: &Hint<'_>| hint.name.text.contains("mipmap");
    Ok(screen(texture, uniform.hints.iter().any(has_levels)))
}

/// Finishes a sampler of the screen.
pub fn screen(mut texture: HintedTexture, has_levels: bool) -> HintedTexture {
    texture.wire.wrap.get_or_insert(Wrap::Clamp);
    if texture.wire.filter == Some(Filter::Mipmap) {
        texture.wire.filter = Some(Filter::Linear);
    }
    texture.blurs_levels = has_levels;
    texture
}
