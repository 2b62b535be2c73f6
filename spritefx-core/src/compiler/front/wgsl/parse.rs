//! Has naga parse and validate a shader, and puts its errors in the user's file.

use super::annotations::Annotations;
use super::declarations::Declarations;
use super::explain;
use super::helpers::Helpers;
use super::scan::{text_at, with_depths};
use super::source::Source;
use super::text::{Places, Text};
use crate::compiler::front::glsl::preprocess::Token;
use crate::compiler::ir::{self, FunctionId};
use crate::compiler::source::{Error, Span};
use naga::front::wgsl::ParseError;
use naga::valid::{Capabilities, ModuleInfo, ValidationError};
use naga::{Module, WithSpan};

/// The start of the name of the function that holds an annotation's expression.
const FORMULA: &str = "spritefx_annotation";
/// The name of its value there.
pub const FORMULA_VALUE: &str = "spritefx_value";

pub struct Parsed {
    pub module: Module,
    pub info: ModuleInfo,
    /// For each of the annotations' formulas, a function of `iResolution` that holds it.
    pub formulas: Vec<FunctionId>,
    places: Places,
    /// Where to report what has no place of its own.
    pub start: Span,
}

impl Parsed {
    /// The place in the user's file, if naga has one.
    pub fn span(&self, span: naga::Span) -> Option<Span> {
        locate(&self.places, span)
    }
}

fn locate(places: &Places, span: naga::Span) -> Option<Span> {
    span.to_range()
        .map(|range| places.of(range.start, range.end))
}

/// The shader without its comments, and then what is declared for it.
fn whole_text(
    source: &Source<'_>,
    declarations: &Declarations<'_>,
    annotations: &Annotations<'_>,
    helpers: &Helpers,
) -> Text {
    let mut text = Text::default();
    let push = |text: &mut Text, token: &Token<'_>, is_spaced: bool| {
        let overload = helpers.overloads.get(&token.span.start);
        let word = overload.map_or(token.text, String::as_str);
        let space = if is_spaced { " " } else { "" };
        text.push([space, word].concat(), token.span);
    };
    for token in &source.tokens {
        push(&mut text, token, token.spaced);
    }
    // What follows must not be taken for the rest of a declaration that is cut short.
    text.push(" ;", source.tokens.last().map_or(source.span, |it| it.span));
    text.append(helpers.stubs.clone());
    let has_own_resolution = declarations.items.contains_key("iResolution");
    let parameter = if has_own_resolution {
        ""
    } else {
        "iResolution: vec3f"
    };
    for (index, formula) in annotations.formulas.iter().enumerate() {
        let span = formula.comment.span;
        text.push(
            format!(" fn {FORMULA}{index}({parameter}) {{ let {FORMULA_VALUE} ="),
            span,
        );
        for (uniform, token) in &formula.tokens {
            if let Some(uniform) = uniform {
                text.push(format!(" {uniform}."), token.span);
            }
            push(&mut text, token, token.spaced);
        }
        text.push("; }", span);
    }
    text
}

pub fn parse(
    source: &Source<'_>,
    declarations: &Declarations<'_>,
    annotations: &Annotations<'_>,
    helpers: &Helpers,
) -> Result<Parsed, Error> {
    let (text, places) = whole_text(source, declarations, annotations, helpers).finish();
    let read = || {
        let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
            let unknown = explain::unknown_name(error.message(), source, declarations, helpers);
            parse_error(&error, source, &places, unknown)
        })?;
        // What an effect cannot use is refused later, by name, and only if the effect uses it.
        let info = ir::validator(&module, Capabilities::all())
            .validate(&module)
            .map_err(|error| validation_error(&error, &module, source, declarations, &places))?;
        Ok((module, info))
    };
    let crashed = |_| {
        Err(Error::new(
            source.span,
            "naga, which reads WGSL, failed on this shader",
        ))
    };
    let (module, info) =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).unwrap_or_else(crashed)?;
    let formula = |index: usize| {
        let name = Some(format!("{FORMULA}{index}"));
        let mut last_first = module.functions.iter().rev();
        last_first.find_map(|(id, function)| (function.name == name).then_some(id))
    };
    let formulas = (0..annotations.formulas.len())
        .filter_map(formula)
        .collect();
    Ok(Parsed {
        module,
        info,
        formulas,
        places,
        start: source.span,
    })
}

/// `otherwise` is the help to give if there is none more exact.
fn parse_error(
    error: &ParseError,
    source: &Source<'_>,
    places: &Places,
    otherwise: Option<String>,
) -> Error {
    if error.notes().any(|note| note.contains("recursion limit")) {
        let deepest = with_depths(&source.tokens).max_by_key(|&(.., depth)| depth);
        let span = deepest.map_or(source.span, |(_, token, _)| token.span);
        return Error::new(span, "this nests deeper than the limit of WGSL's parser");
    }
    if let Some(error) = explain::logical_operand(error.message(), source) {
        return error;
    }
    let mut labels = error.labels();
    let (span, label) = labels.next().unwrap_or_default();
    let span = locate(places, span).unwrap_or(source.span);
    let mut located = Error::new(span, error.message());
    let mut labels = labels.filter_map(|(span, label)| Some((locate(places, span)?, label)));
    let related = labels.find(|&(other, _)| other != span);
    if let Some((other, _)) = related {
        located = located.related(other, "see also");
    }
    let notes = [label].into_iter().chain(related.map(|(_, label)| label));
    for note in notes.chain(error.notes().map(|note| note.trim_start_matches("note: "))) {
        if !note.is_empty() && !error.message().contains(note) {
            located = located.note(note);
        }
    }
    let index = source
        .tokens
        .iter()
        .position(|it| it.span.start == span.start);
    let help = index.and_then(|index| help(&source.tokens[index..], error.message()));
    located.help(help.or(otherwise))
}

/// What to write in place of the first of `tokens`.
fn help(tokens: &[Token<'_>], message: &str) -> Option<String> {
    let name = text_at(tokens, 0);
    if [name, text_at(tokens, 1)] == ["["; 2] {
        return Some("`[[…]]` is from a draft of WGSL; attributes now start with `@`".into());
    }
    let definition = format!(" {name}(");
    let defines = |line: &str| !line.starts_with([' ', '/']) && line.contains(&definition);
    let mut includes = spritefx_effects::INCLUDES.iter();
    let file = includes.find(|file| file.source.lines().any(defines))?;
    let help = format!(
        "the library has one: `// @include <spritefx/{}.glsl>`",
        file.name
    );
    message.starts_with("no definition").then_some(help)
}

/// The last cause is the most exact.
fn validation_error(
    error: &WithSpan<ValidationError>,
    module: &Module,
    source: &Source<'_>,
    declarations: &Declarations<'_>,
    places: &Places,
) -> Error {
    // A variable's place is its declaration, which says less than the statement that uses it.
    let spans = error.spans().filter_map(|&(span, _)| locate(places, span));
    let span = spans.reduce(|outer, inner| {
        let is_inside = outer.start <= inner.start && inner.end <= outer.end;
        if is_inside { inner } else { outer }
    });
    let span = span.unwrap_or(source.span);
    if let Some(error) = explain::invalid(error.as_inner(), span, module, declarations) {
        return error;
    }
    let outermost: &dyn std::error::Error = error.as_inner();
    let causes = std::iter::successors(Some(outermost), |error| error.source());
    let mut causes: Vec<String> = causes.map(|it| without_handles(&it.to_string())).collect();
    let message = format!("invalid WGSL: {}", causes.pop().unwrap_or_default());
    let place = causes
        .into_iter()
        .take(1)
        .filter(|it| !it.contains(FORMULA));
    place.fold(Error::new(span, message), Error::note)
}

/// naga's messages have indices into its arenas, such as `[12]`, which mean nothing to an author.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        let bare = word
            .trim_start_matches("Some(")
            .trim_end_matches([',', ':', ')']);
        let inside = bare.strip_prefix('[');
        let inside = inside.and_then(|rest| rest.strip_suffix(']'));
        inside.is_some_and(|index| index.parse::<u32>().is_ok())
    };
    let words: Vec<&str> = message.split(' ').filter(|word| !is_handle(word)).collect();
    words.join(" ")
}
