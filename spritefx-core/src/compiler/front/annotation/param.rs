//! `@param [MIN..MAX | A|B|C] [= DEFAULT] [color] [step N] [log] [shared] ["Label"]`

use super::attached::Attached;
use super::origin::Slot;
use super::words::Words;
use crate::compiler::front::glsl::preprocess::Comment;
use crate::compiler::front::glsl::tree::Type;
use crate::compiler::front::names;
use crate::compiler::source::Error;
use crate::param::parse_number;
use crate::{Choice, Param, Scalar};

const OPTIONS: [&str; 5] = ["color", "colour", "step", "log", "shared"];
const FORM: &str = "the form is `// @param 0.0..1.0 = 0.5 \"Label\"`, and every part is optional";

/// Whether text after `@param` starts with a range, as no documentation of a function does.
pub fn looks_meant(rest: &str) -> bool {
    rest.split_once("..")
        .is_some_and(|(min, rest)| parse_number(min.trim()).is_some() && rest.contains('='))
}

/// Whether a word names a type of GLSL, or one of WGSL's, such as `f32` and `vec3<f32>`.
fn is_type(word: &str) -> bool {
    let is_sized = |stem| {
        word.strip_prefix(stem)
            .is_some_and(|it| it.starts_with(['2', '3', '4']))
    };
    Type::from_name(word).is_some()
        || matches!(word, "f32" | "i32" | "u32")
        || is_sized("vec")
        || is_sized("mat")
}

/// A default as it is written.
struct Written<'s> {
    /// Its values.
    text: &'s str,
    /// The same, with any `vec3(` and `)` round them.
    whole: &'s str,
}

struct Reader<'a, 's> {
    comment: &'a Comment<'s>,
    words: &'a [&'s str],
    param: &'a mut Param,
    /// Where the default is written, or would go.
    slot: Slot,
}

/// Fills in a parameter from its annotation, and says where its default is written.
pub fn read_param(attached: Attached<'_, '_>, param: &mut Param) -> Result<Slot, Error> {
    let Attached { comment, rest, .. } = attached;
    let words = Words::new(comment, rest)?;
    if let Some(label) = words.label {
        param.label = label.to_owned().into();
    }
    let slot = Slot::insertion(comment.span_of(&rest[..0]), " = ");
    let mut reader = Reader {
        comment,
        words: &words.list,
        param,
        slot,
    };
    let mut default = None;
    while let Some(&first) = reader.words.first() {
        let is_bounded = reader.param.range.is_some() || !reader.param.choices.is_empty();
        match *reader.words {
            ["=", ..] if default.is_none() => default = Some(reader.default()?),
            [_, ".." | "..=", ..] if !is_bounded => reader.range()?,
            [_, "|", ..] if !is_bounded => reader.choices()?,
            [",", fraction, ..] | [_, ",", fraction, ".." | "..=", ..]
                if parse_number(fraction).is_some() =>
            {
                return Err(reader.error(first, "write a number with a point, not a decimal comma"));
            }
            _ => reader.option(first)?,
        }
    }
    let Reader {
        param, mut slot, ..
    } = reader;
    if let Some(Written { text, whole }) = default {
        slot = set_default(comment, text, param)?;
        // A hexadecimal default makes a colour. Numbers in its place need the word, which has to
        // go outside any `vec3(` and `)`.
        if text.contains('#') {
            let suffix = if param.color { "" } else { " color" };
            slot = Slot::replacement(comment.span_of(whole)).with_suffix(suffix);
            param.color = true;
        }
    } else if param.default.iter().any(|&word| word != 0) {
        param
            .check_all(&param.default_numbers())
            .map_err(|error| Error::new(comment.span, format!("bad initialiser: {error}")))?;
    } else {
        let first_choice = param
            .choices
            .first()
            .map(|choice| choice.value.cast_unsigned());
        param.default =
            vec![first_choice.unwrap_or_else(|| param.clamp(0, 0)); param.ty.components()].into();
    }
    if param.log && param.range.is_none_or(|(min, _)| min < 0.0) {
        return Err(Error::new(
            comment.span,
            "`log` needs a range with no negative values",
        ));
    }
    Ok(slot)
}

/// Reads gl-transitions' `// = vec2(0.5)`.
pub fn read_transition_default(
    attached: Attached<'_, '_>,
    param: &mut Param,
) -> Result<Slot, Error> {
    let Attached { comment, rest, .. } = attached;
    let before_remark = rest.split("//").next().unwrap_or(rest);
    let value = before_remark.split(';').next().unwrap_or(rest).trim();
    let inner = value
        .split_once('(')
        .and_then(|(_, inner)| inner.split(')').next())
        .unwrap_or(value);
    set_default(comment, inner, param)
}

fn set_default<'s>(comment: &Comment<'s>, text: &'s str, param: &mut Param) -> Result<Slot, Error> {
    let span = comment.span_of(text);
    let words = param
        .parse(text)
        .map_err(|error| Error::new(span, format!("bad default: {error}")))?;
    param.default = words.into();
    Ok(Slot::replacement(span))
}

impl<'s> Reader<'_, 's> {
    fn error(&self, word: &str, message: impl Into<String>) -> Error {
        Error::new(self.comment.span_of(word), message)
    }

    /// Takes the next word, which comes after `before`.
    fn after(&mut self, before: &'s str, wanted: &str) -> Result<&'s str, Error> {
        let word = self
            .words
            .split_off_first()
            .ok_or_else(|| self.error(before, format!("expected {wanted} after `{before}`")))?;
        Ok(word)
    }

    fn take(&mut self) -> &'s str {
        self.words.split_off_first().copied().unwrap_or_default()
    }

    fn number(&self, word: &str) -> Result<f64, Error> {
        let scalar = self.param.ty.scalar;
        let number = parse_number(word).ok_or_else(|| {
            self.error(word, format!("expected a number, found `{word}`"))
                .note(FORM)
        })?;
        let stored = scalar.decode(scalar.encode(number));
        match scalar {
            Scalar::Bool => Err(self.error(word, "a `bool` has no range or step")),
            Scalar::Int | Scalar::Uint if stored != number => Err(self.error(
                word,
                format!("`{word}` is not a value of `{}`", self.param.ty),
            )),
            _ => Ok(stored),
        }
    }

    fn range(&mut self) -> Result<(), Error> {
        let first = self.take();
        let dots = self.take();
        let last = self.after(dots, "the greatest value")?;
        let min = self.number(first)?;
        let max = self.number(last)?;
        if min > max {
            let span = self.comment.span_of(first).to(self.comment.span_of(last));
            return Err(Error::new(span, "the range is reversed")
                .help(Some(format!("write `{last}..{first}`"))));
        }
        self.param.range = Some((min, max));
        self.slot = Slot::insertion(self.comment.span_of(&last[last.len()..]), " = ");
        Ok(())
    }

    fn choices(&mut self) -> Result<(), Error> {
        let mut word = self.take();
        let mut seen = naga::FastHashSet::default();
        if self.param.ty.scalar != Scalar::Int
            || self.param.ty.components() > 1
            || self.param.ty.length.is_some()
        {
            return Err(self.error(
                word,
                format!(
                    "choices need an `int`, but `{}` is a `{}`",
                    self.param.uniform, self.param.ty
                ),
            ));
        }
        loop {
            let name = names::snake_case(word);
            if !word.starts_with(char::is_alphanumeric) || !seen.insert(name.replace('_', "")) {
                return Err(self.error(
                    word,
                    format!("expected the name of a new choice, found `{word}`"),
                ));
            }
            let value = self.param.choices.len() as i32;
            self.param.choices.to_mut().push(Choice {
                name: name.into(),
                label: word.to_owned().into(),
                value,
            });
            if self.words.first() != Some(&"|") {
                self.slot = Slot::insertion(self.comment.span_of(&word[word.len()..]), " = ");
                return Ok(());
            }
            let bar = self.take();
            word = self.after(bar, "a choice")?;
        }
    }

    fn default(&mut self) -> Result<Written<'s>, Error> {
        let mut last = self.take();
        let constructor = match *self.words {
            [name, "(", ..] if is_type(name) => Some(self.take()),
            _ => None,
        };
        if constructor.is_some() {
            last = self.take();
        }
        let first = self.after(last, "the default")?;
        last = first;
        while self.words.first() == Some(&",") {
            let comma = self.take();
            last = self.after(comma, "a value")?;
        }
        let text = self.between(first, last);
        let Some(constructor) = constructor else {
            return Ok(Written { text, whole: text });
        };
        let closing = self.take();
        if closing != ")" {
            return Err(self.error(last, "expected `)` after the default"));
        }
        let whole = self.between(constructor, closing);
        Ok(Written { text, whole })
    }

    /// The comment from the start of one of its words to the end of another.
    fn between(&self, first: &str, last: &str) -> &'s str {
        let offset = |word: &str| word.as_ptr() as usize - self.comment.text.as_ptr() as usize;
        &self.comment.text[offset(first)..offset(last) + last.len()]
    }

    fn option(&mut self, word: &'s str) -> Result<(), Error> {
        self.take();
        let ty = self.param.ty;
        match word.to_ascii_lowercase().as_str() {
            "color" | "colour" if ty.scalar == Scalar::Float && ty.columns == 1 && ty.rows >= 3 => {
                self.param.color = true
            }
            "color" | "colour" => {
                return Err(self.error(
                    word,
                    format!("a colour is a `vec3` or a `vec4`, not a `{ty}`"),
                ));
            }
            "log" => self.param.log = true,
            "shared" => self.param.shared = true,
            "step" => {
                let size = self.after(word, "a number")?;
                self.param.step = Some(self.number(size)?).filter(|&step| step > 0.0);
                if self.param.step.is_none() {
                    return Err(self.error(size, "a step must be above zero"));
                }
            }
            _ => {
                return Err(self
                    .error(word, format!("unexpected `{word}` in the annotation"))
                    .suggest(word, OPTIONS)
                    .note(FORM));
            }
        }
        Ok(())
    }
}
