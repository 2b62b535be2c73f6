//! A parameter, and the values that it takes.

use super::error::ParamError;
use super::types::{ParamType, Scalar};
use std::borrow::Cow;

/// One of the values of an enumerated parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The name that presets and `--set` use, in snake case.
    pub name: Cow<'static, str>,
    /// The text to show for it.
    pub label: Cow<'static, str>,
    /// What the shader sees.
    pub value: i32,
}

/// A uniform that a program sets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// The Rust name: `edge_color` for `uEdgeColor`.
    pub name: Cow<'static, str>,
    /// The name of its stage in a stack; otherwise empty. In a mixture the name of its variant
    /// comes first: `picked`, `hurt.flash`.
    pub stage: Cow<'static, str>,
    /// In a mixture, the index of the variant that it belongs to.
    pub variant: Option<u32>,
    /// The name in the shader.
    pub uniform: Cow<'static, str>,
    /// The text to show for it.
    pub label: Cow<'static, str>,
    /// Its doc comment as one paragraph, or empty.
    pub doc: Cow<'static, str>,
    /// Its `@group`, or empty.
    pub group: Cow<'static, str>,
    /// Its type.
    pub ty: ParamType,
    /// Its first word in the uniform struct.
    pub offset: u32,
    /// The least and greatest value of each component.
    pub range: Option<(f64, f64)>,
    /// One word for each component.
    pub default: Cow<'static, [u32]>,
    /// The values of an enumerated `int`; otherwise empty.
    pub choices: Cow<'static, [Choice]>,
    /// The step of its slider.
    pub step: Option<f64>,
    /// Whether its slider is logarithmic.
    pub log: bool,
    /// Whether it is a colour.
    pub color: bool,
    /// Whether a batch has one value for all its sprites.
    pub shared: bool,
    /// Whether it is a `bool` that the shader sees as true for only the first frame in which it
    /// is set.
    pub event: bool,
}

impl Param {
    /// The name that is unique in a stack: `dissolve.amount`. For one effect, the plain name.
    pub fn path(&self) -> String {
        if self.stage.is_empty() {
            self.name.to_string()
        } else {
            format!("{}.{}", self.stage, self.name)
        }
    }

    /// The name of the field that stands for it in a program's own struct: `dissolve_amount`.
    pub fn field_name(&self) -> String {
        self.path().replace('.', "_")
    }

    /// The index in the uniform struct of a component's word.
    #[inline]
    pub fn word(&self, component: usize) -> usize {
        self.offset as usize + self.ty.word(component)
    }

    /// The indices in the uniform struct of all its components' words.
    pub fn words(&self) -> impl Iterator<Item = usize> {
        (0..self.ty.components()).map(|component| self.word(component))
    }

    /// Whether it is at its default in the uniform struct `words`.
    pub fn is_default(&self, words: &[u32]) -> bool {
        self.numbers(words) == self.default_numbers()
    }

    /// A component's value in the uniform struct `words`.
    pub fn number(&self, words: &[u32], component: usize) -> f64 {
        self.ty.scalar.decode(words[self.word(component)])
    }

    /// Every component's value in the uniform struct `words`.
    pub fn numbers(&self, words: &[u32]) -> Vec<f64> {
        (0..self.ty.components())
            .map(|component| self.number(words, component))
            .collect()
    }

    /// Every component's default.
    pub fn default_numbers(&self) -> Vec<f64> {
        self.default
            .iter()
            .map(|&word| self.ty.scalar.decode(word))
            .collect()
    }

    /// Brings a component into the range. NaN, and a value that is no choice, give the default.
    #[inline(always)]
    pub fn clamp(&self, component: usize, word: u32) -> u32 {
        let scalar = self.ty.scalar;
        if scalar == Scalar::Float {
            let value = f32::from_bits(word);
            return match self.range {
                _ if value.is_nan() => self.default[component],
                Some((min, _)) if value < min as f32 => (min as f32).to_bits(),
                Some((_, max)) if value > max as f32 => (max as f32).to_bits(),
                _ => word,
            };
        }
        let value = scalar.decode(word);
        match self.range {
            _ if !self.choices.is_empty() && self.choice(value).is_none() => {
                self.default[component]
            }
            Some((min, max)) => scalar.encode(value.max(min).min(max)),
            None => word,
        }
    }

    /// Stores a component in the uniform struct `words`, clamped.
    pub fn set_number(&self, words: &mut [u32], component: usize, number: f64) {
        words[self.word(component)] = self.clamp(component, self.ty.scalar.encode(number));
    }

    /// Stores every component in the uniform struct `words`, clamped.
    pub fn set_numbers(&self, words: &mut [u32], numbers: &[f64]) {
        for (component, &number) in numbers.iter().enumerate() {
            self.set_number(words, component, number);
        }
    }

    /// The choice with this value.
    pub fn choice(&self, value: f64) -> Option<&Choice> {
        self.choices
            .iter()
            .find(|choice| f64::from(choice.value) == value)
    }

    /// The range as `0.0..1.0`, or the choices as `circle|ring`; empty if there is neither.
    pub fn range_text(&self) -> String {
        match self.range {
            Some((min, max)) => format!(
                "{}..{}",
                self.ty.scalar.literal(min),
                self.ty.scalar.literal(max)
            ),
            None => self
                .choices
                .iter()
                .map(|choice| &*choice.name)
                .collect::<Vec<_>>()
                .join("|"),
        }
    }

    /// Components as an annotation or `--set` writes them: `1.0, 0.5`, `true`, `ring`.
    pub fn text(&self, numbers: &[f64]) -> String {
        let one = |&number: &f64| match self.choice(number) {
            Some(choice) => choice.name.to_string(),
            None => self.ty.scalar.literal(number),
        };
        numbers.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    /// The word for a number, if the parameter takes it as it is.
    ///
    /// # Errors
    ///
    /// If the number is outside the range, or is no value of the type.
    pub fn check(&self, number: f64) -> Result<u32, ParamError> {
        let scalar = self.ty.scalar;
        let word = scalar.encode(number);
        let is_choice = self.choices.is_empty() || self.choice(number).is_some();
        if scalar != Scalar::Float && (scalar.decode(word) != number || !is_choice) {
            return Err(self.wrong_type(&number.to_string()));
        }
        if number.is_nan() || self.clamp(0, word) != word {
            let range = if self.range.is_some() {
                self.range_text()
            } else {
                "-inf..inf".into()
            };
            return Err(ParamError::OutOfRange {
                name: self.path(),
                value: scalar.literal(number),
                range,
            });
        }
        Ok(word)
    }

    /// The words for a whole value, if the parameter takes it. One number fills a vector or an
    /// array, or the diagonal of a matrix.
    ///
    /// # Errors
    ///
    /// As [`Self::check`], and if there are too few or too many numbers.
    pub fn check_all(&self, numbers: &[f64]) -> Result<Vec<u32>, ParamError> {
        let ParamType { rows, columns, .. } = self.ty;
        let off_diagonal = |index: u32| columns > 1 && index % rows != index / rows % columns;
        match *numbers {
            [one] => (0..self.ty.components() as u32)
                .map(|index| self.check(if off_diagonal(index) { 0.0 } else { one }))
                .collect(),
            _ if numbers.len() == self.ty.components() => {
                numbers.iter().map(|&number| self.check(number)).collect()
            }
            _ => Err(self.wrong_type(
                &numbers
                    .iter()
                    .map(f64::to_string)
                    .collect::<Vec<_>>()
                    .join(", "),
            )),
        }
    }

    pub(crate) fn wrong_type(&self, value: &str) -> ParamError {
        let (one, many) = match self.ty.scalar {
            Scalar::Float => ("a number", "numbers"),
            Scalar::Int => ("a whole number", "whole numbers"),
            Scalar::Uint => ("a whole number from 0", "whole numbers from 0"),
            Scalar::Bool => ("`true` or `false`", "of `true` or `false`"),
        };
        let expected = match self.ty.components() {
            _ if !self.choices.is_empty() => format!("one of {}", self.range_text()),
            1 => one.into(),
            count => format!("1 or {count} {many}"),
        };
        ParamError::WrongType {
            name: self.path(),
            value: value.into(),
            expected,
        }
    }

    /// Moves this parameter in the uniform struct `words` a fraction `t` of the way to `target`.
    /// Integers round; a `bool` or a choice switches half way.
    pub fn lerp(&self, words: &mut [u32], target: &[u32], t: f32) {
        let switches = self.ty.scalar == Scalar::Bool || !self.choices.is_empty();
        let t = if switches {
            f64::from(t >= 0.5)
        } else {
            f64::from(t)
        };
        for component in 0..self.ty.components() {
            let from = self.number(words, component);
            let to = self.number(target, component);
            self.set_number(words, component, from * (1.0 - t) + to * t);
        }
    }
}
