//! `@vertex` and `@travel`: the function that moves a sprite's vertices, and how far it may.

use super::bind::Binding;
use super::glsl::check::Checker;
use super::glsl::preprocess::Comment;
use super::glsl::tree::{Expr, Type};
use super::unit::Unit;
use super::{padding, uniform_expression};
use crate::compiler::ir::visit::{any_statement, reachable};
use crate::compiler::source::{Error, Outcome, Span, closest};
use crate::{Source, TextureSlot};

/// The most cells along each side of a grid.
const MAX_CELLS: u32 = 64;

/// What a `@vertex` says.
pub struct Request {
    pub function: String,
    /// The columns and the rows.
    pub cells: [u32; 2],
    pub span: Span,
}

/// The pass's `// @vertex NAME [COLUMNSxROWS]`, if it has one. `own` is the dialect's function
/// for the four corners, and its place.
pub fn request(
    checker: &mut Checker<'_, '_>,
    comments: &[Comment<'_>],
    own: Option<(&str, Span)>,
) -> Outcome<Option<Request>> {
    let has_travel = comments.iter().any(|it| it.text_of("travel").is_some());
    let file = own.and_then(|(_, span)| checker.session.sources.file_at(span.start));
    if let Some(file) = file.filter(|_| !has_travel) {
        let name = &file.name;
        checker.session.note(format!(
            "`vertex()` in {name} moves `VERTEX`, but no `// @travel TEXELS` says how far, so \
             lists and `spritefx render` may cut the sprite off"
        ));
    }
    let mut found = own.map(|(function, span)| Request {
        function: function.into(),
        cells: [1, 1],
        span,
    });
    for comment in comments {
        let read = read(checker, comment).and_then(|request| match (&found, request) {
            (Some(first), Some(_)) => Err(Error::new(comment.span, "a shader has one `@vertex`")
                .related(first.span, "the first one")),
            (_, request) => Ok(request),
        });
        found = read
            .map_err(|error| checker.session.errors.report(error))?
            .or(found);
    }
    Ok(found)
}

/// `// @vertex shader` is prose. An annotation has a grid, or names a function or nearly does.
fn read(checker: &Checker<'_, '_>, comment: &Comment<'_>) -> Result<Option<Request>, Error> {
    let Some(text) = comment.text_of("vertex") else {
        return Ok(None);
    };
    let (name, grid) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [name] => (name, None),
        [name, grid] if grid.starts_with(|c: char| c.is_ascii_digit()) && grid.contains('x') => {
            (name, Some(grid))
        }
        _ => return Ok(None),
    };
    let fits = |name: &&str| checker.has_function_of_position(name, Type::VEC2);
    if !fits(&name) {
        let meant = closest(name, checker.function_names().into_iter().filter(fits));
        let is_function = !checker.functions_named(name).is_empty() && !name.starts_with("main");
        if grid.is_none() && meant.is_none() && !is_function {
            return Ok(None);
        }
        let message = format!("`@vertex` needs a function `vec2 {name}(vec2 position)`");
        let help = meant.map(|meant| format!("did you mean `{meant}`?"));
        return Err(Error::new(comment.span_of(name), message).help(help));
    }
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|cells| (1..=MAX_CELLS).contains(cells))
    };
    let cells = grid.unwrap_or("1x1").split_once('x');
    let Some((Some(columns), Some(rows))) =
        cells.map(|(columns, rows)| (side(columns), side(rows)))
    else {
        let message = format!("a grid is columns and rows, each 1 to {MAX_CELLS}, as in `1x8`");
        return Err(Error::new(comment.span_of(grid.unwrap_or(name)), message));
    };
    Ok(Some(Request {
        function: name.into(),
        cells: [columns, rows],
        span: comment.span,
    }))
}

/// The travels of a pass, as `vec2` expressions. The largest counts.
pub fn travels<'s>(
    checker: &mut Checker<'_, 's>,
    comments: &[Comment<'s>],
    bindings: &[Binding],
) -> Outcome<Vec<Expr>> {
    let lines = comments
        .iter()
        .filter_map(|comment| comment.tokens_of("travel"));
    let check = |tokens: Vec<_>| {
        uniform_expression::check(checker, &tokens, bindings, "a travel", padding::wanted)
    };
    lines.map(check).collect()
}

/// Refuses what only a fragment can do.
pub fn check_unit(unit: &Unit, request: &Request, slots: &[TextureSlot]) -> Result<(), Error> {
    let name = &request.function;
    let refusal = |span, what: &str| {
        Error::new(
            span,
            format!("`{name}` moves vertices, so it cannot {what}"),
        )
    };
    for id in reachable(&unit.module, &[unit.entry]) {
        let function = &unit.module.functions[id];
        if any_statement(&function.body, |statement| {
            matches!(statement, naga::Statement::Kill)
        }) {
            return Err(refusal(request.span, "`discard`"));
        }
        for (_, expression) in function.expressions.iter() {
            if matches!(expression, naga::Expression::Derivative { .. }) {
                return Err(refusal(request.span, "take a derivative"));
            }
            let is_read = !matches!(expression, naga::Expression::ImageQuery { .. });
            let texture = unit.texture_of(function, expression).filter(|_| is_read);
            let is_by_frame = |source| match source {
                Source::Texture(slot) => slot == 0 || slots[slot as usize].is_companion,
                source => matches!(source, Source::Field(_)),
            };
            if let Some(texture) = texture.filter(|texture| is_by_frame(texture.source)) {
                return Err(refusal(
                    texture.span,
                    "read the sprite's own picture or a companion",
                ));
            }
        }
    }
    Ok(())
}
