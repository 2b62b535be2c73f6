//! Writes the functions that run `fragment()`, and that move a sprite's corners.

use super::builtins::BuiltIns;
use super::corners::Corners;
use super::modes::Modes;
use super::syntax::Varying;
use super::usage::{mentioned, overwrites};
use super::version::Version;
use crate::Blend;
use crate::compiler::front::glsl::check::Checker;
use crate::compiler::front::glsl::tree::{FunctionId, Type, VariableId};
use crate::compiler::source::{Error, Outcome, Span};

/// The function that gives the stage's colour.
pub const NAME: &str = "spritefx_fragment";

/// In `fragment()` these start as the pixel's place on the screen.
const PLACES: [(&str, &str); 3] = [
    ("spritefx_VERTEX", "spritefx_down"),
    ("spritefx_SHADOW_VERTEX", "spritefx_down"),
    ("spritefx_LIGHT_VERTEX", "vec3(spritefx_down, 0.0)"),
];

/// Gives the name and the place of the function that moves the corners, if they move.
pub fn write(
    checker: &mut Checker<'_, '_>,
    varyings: &[Varying<'_>],
    modes: Modes,
    built_ins: &BuiltIns<'_>,
) -> Outcome<Option<(&'static str, Span)>> {
    let fragment = processor(checker, "fragment")?;
    let vertex = processor(checker, "vertex")?;
    let corners = vertex
        .map(|vertex| Corners::new(checker, vertex, varyings, modes, built_ins.version))
        .transpose()?;

    let mut body = first_values(checker, fragment, corners.as_ref(), built_ins)?;
    if fragment.is_some() {
        body += "fragment();";
    }
    // Godot multiplies by the colour whatever its alpha.
    if modes.blend == Some(Blend::Multiply) {
        body += "spritefx_COLOR.a = 1.0;";
    }
    checker.generated_items(&format!(
        "vec4 {NAME}() {{ {body} return spritefx_COLOR; }}"
    ))?;

    let Some((vertex, corners)) = vertex.zip(corners) else {
        return Ok(None);
    };
    let position = &corners.outputs[0];
    let is_untransformed = modes.ends_transformed && !modes.starts_transformed;
    if !corners.writes(position) && !is_untransformed {
        return Ok(None);
    }
    let at = corners.interpolate(checker, position)?;
    checker.generated_items(&format!(
        "vec2 vertex(vec2 position) {{
            vec2 unit = position / spritefx_size;
            vec2 moved = {at}(vec2(unit.x, 1.0 - unit.y)) + spritefx_pivot;
            return vec2(moved.x, spritefx_size.y - moved.y);
        }}"
    ))?;
    Ok(Some(("vertex", checker.program()[vertex].span)))
}

/// `fragment` or `vertex`, if the shader has it.
fn processor(checker: &mut Checker<'_, '_>, name: &str) -> Outcome<Option<FunctionId>> {
    let overloads = checker.functions_named(name);
    for &id in &overloads {
        let function = &checker.program()[id];
        if function.result != Type::Void || !function.parameters.is_empty() {
            let error = Error::new(function.span, format!("write `void {name}()`"));
            return Err(checker.session.errors.report(error));
        }
        checker.finish(id)?;
    }
    Ok(overloads.first().copied())
}

/// The statements that give `fragment()` its built-ins and varyings. Those that it has no use for
/// are left out, as a read of the picture or of the screen has a cost in a stack.
fn first_values(
    checker: &mut Checker<'_, '_>,
    fragment: Option<FunctionId>,
    corners: Option<&Corners>,
    built_ins: &BuiltIns<'_>,
) -> Outcome<String> {
    let program = checker.program();
    let used = mentioned(program, &program.reachable(fragment.as_slice()));
    let is_used = |name: &str| {
        checker
            .variable_named(name)
            .is_some_and(|id| used.contains(&id))
    };
    let is_overwritten = |name: &str| {
        let pair = fragment.zip(checker.variable_named(name));
        pair.is_some_and(|(fragment, vector)| overwrites(program, fragment, vector))
    };
    let mut last = String::new();
    for (name, value) in PLACES.iter().filter(|(name, _)| is_used(name)) {
        last += &format!("{name} = {value};");
    }
    // Godot 3 leaves the texture to a shader that names `COLOR`, even if only in `vertex()`.
    let is_three = built_ins.version == Version::Three;
    if !(is_three && built_ins.mentions("COLOR") || is_overwritten("spritefx_COLOR")) {
        last += "vec4 spritefx_texel = spritefx_read(spritefx_TEXTURE, spritefx_UV);";
        if built_ins.is_screen_filter() {
            last += "if (spritefx_on_sprite == 0.0) spritefx_texel.rgb = vec3(1.0);";
        }
        last += "spritefx_COLOR *= spritefx_texel;";
    }
    if is_used("spritefx_NORMAL") && !is_overwritten("spritefx_NORMAL") {
        let is_image = |id: VariableId| Type::from_name("sampler2D") == Some(program[id].ty);
        let texel = match checker.variable_named("NORMAL_TEXTURE") {
            Some(id) if is_image(id) => "spritefx_read(NORMAL_TEXTURE, spritefx_UV)",
            _ => "vec4(0.5)",
        };
        let up = if is_three { "1.0" } else { "-1.0" };
        last += &format!("spritefx_NORMAL = spritefx_normal({texel}, {up});");
    }

    // Running `vertex()` may change the variables, so all their values are worked out first.
    let mut values = String::new();
    let mut assignments = String::from("spritefx_UV = spritefx_unit; spritefx_COLOR = vec4(1.0);");
    if let Some(corners) = corners {
        for output in corners.outputs[1..].iter().filter(|it| corners.writes(it)) {
            let name = &output.name;
            if used.contains(&output.id) || matches!(&**name, "spritefx_UV" | "spritefx_COLOR") {
                let at = corners.interpolate(checker, output)?;
                let program = checker.program();
                let ty = program.types.name(program[output.id].ty);
                values += &format!("{ty} spritefx_new_{name} = {at}(spritefx_unit);");
                assignments += &format!("{name} = spritefx_new_{name};");
            }
        }
    }
    Ok(values + &assignments + &last)
}
