//! Reads a parameter's value as people write it.

use super::definition::{Choice, Param};
use super::error::ParamError;
use super::types::Scalar;

impl Param {
    /// The words for a value as people write it: `0.5`, `1, 0.5, 0`, `#ff942e`, `true`, `ring`.
    /// An array of colours takes one for each element, or one for all.
    ///
    /// # Errors
    ///
    /// If the value does not have the parameter's type, or is outside its range.
    pub fn parse(&self, text: &str) -> Result<Vec<u32>, ParamError> {
        let text = text.trim();
        let mut numbers = self.parse_numbers(text)?;
        if text.starts_with('#') && numbers.len() == self.ty.rows as usize {
            numbers = numbers.repeat(self.ty.length.unwrap_or(1) as usize);
        }
        self.check_all(&numbers)
    }

    /// The components that a text spells out, which may be only a part of the value.
    pub(crate) fn parse_numbers(&self, text: &str) -> Result<Vec<f64>, ParamError> {
        let mut numbers = Vec::new();
        for item in text.split(',').map(str::trim) {
            let starts_vector = numbers.len() % self.ty.rows as usize == 0;
            let parsed = match item.strip_prefix('#') {
                Some(digits) => self.parse_color(digits).filter(|_| starts_vector),
                None => self.parse_component(item).map(|number| vec![number]),
            };
            numbers.extend(parsed.ok_or_else(|| self.wrong_type(text))?);
        }
        let is_digits = |byte: u8| byte.is_ascii_digit() || b"-,".contains(&byte);
        if self.ty.components() == 1 && numbers.len() == 2 && text.bytes().all(is_digits) {
            let with_point = text.replace(',', ".");
            return Err(ParamError::WrongType {
                name: self.path(),
                value: text.into(),
                expected: format!("one number, with a point and no decimal comma (`{with_point}`)"),
            });
        }
        Ok(numbers)
    }

    fn parse_component(&self, text: &str) -> Option<f64> {
        let named =
            |choice: &&Choice| choice.name.eq_ignore_ascii_case(text) || choice.label == text;
        if let Some(choice) = self.choices.iter().find(named) {
            return Some(choice.value.into());
        }
        match text.to_ascii_lowercase().as_str() {
            "true" if self.ty.scalar == Scalar::Bool => Some(1.0),
            "false" if self.ty.scalar == Scalar::Bool => Some(0.0),
            lower => parse_number(lower),
        }
    }

    /// One colour, which is the whole value or one vector of an array.
    fn parse_color(&self, digits: &str) -> Option<Vec<f64>> {
        let nibbles: Vec<u32> = digits
            .chars()
            .map(|digit| digit.to_digit(16))
            .collect::<Option<_>>()?;
        let mut bytes: Vec<u32> = match nibbles.len() {
            3 | 4 => nibbles.iter().map(|nibble| nibble * 0x11).collect(),
            6 | 8 => nibbles
                .chunks(2)
                .map(|pair| pair[0] * 16 + pair[1])
                .collect(),
            _ => return None,
        };
        if self.ty.rows == 4 && bytes.len() == 3 {
            bytes.push(255);
        }
        let is_element = self.ty.columns == 1 && bytes.len() == self.ty.rows as usize;
        let fits = is_element || bytes.len() == self.ty.components();
        (fits && self.ty.scalar == Scalar::Float)
            .then(|| bytes.iter().map(|&byte| f64::from(byte) / 255.0).collect())
    }
}

/// Reads a finite decimal number, with or without a GLSL suffix.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let digits = text
        .strip_suffix(['f', 'F', 'u', 'U'])
        .unwrap_or(text)
        .replace('\u{2212}', "-");
    digits
        .parse()
        .ok()
        .filter(|&number: &f64| (number as f32).is_finite())
}
