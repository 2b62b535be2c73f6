//! Presets: parameter values saved by name, in any self-describing serde format.
//!
//! A preset is a map from [`Param::path`] to a number, a `bool`, a choice's name or a flat list.
//! A parameter that it leaves out keeps its value; an unknown name or a bad value is an error.
//! A mixture's preset leaves out the other variants' parameters that are at their defaults.

use super::values;
use crate::{Param, Scalar, Values};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};
use std::fmt;

/// Saves the uniform struct `words` as a preset.
///
/// # Errors
///
/// Only those of the serializer.
pub fn serialize<S: Serializer>(
    params: &[Param],
    words: &[u32],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let saved: Vec<_> = params
        .iter()
        .filter(|param| param.is_in_use(words) || !param.is_default(words))
        .map(|param| (param.path(), Saved(param, words)))
        .collect();
    serializer.collect_map(saved)
}

/// Loads a preset over the uniform struct `words`.
///
/// # Errors
///
/// On an unknown name or a bad value, which leave `words` unchanged.
pub fn deserialize<'de, D: Deserializer<'de>>(
    params: &[Param],
    words: &mut [u32],
    deserializer: D,
) -> Result<(), D::Error> {
    for (param, components) in deserializer.deserialize_map(Preset(params))? {
        values::write(param, words, &components);
    }
    Ok(())
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self.params(), self.words(), serializer)
    }
}

/// A parameter and the uniform struct that holds its value.
struct Saved<'a>(&'a Param, &'a [u32]);

impl Serialize for Saved<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(param, words) = *self;
        if param.ty.components() == 1 && param.ty.length.is_none() {
            return Component(param, param.number(words, 0)).serialize(serializer);
        }
        serializer.collect_seq(
            param
                .numbers(words)
                .into_iter()
                .map(|number| Component(param, number)),
        )
    }
}

struct Component<'a>(&'a Param, f64);

impl Serialize for Component<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(param, number) = *self;
        match (param.choice(number), param.ty.scalar) {
            (Some(choice), _) => serializer.serialize_str(&choice.name),
            // JSON has no infinity, and would save `null`, which does not load.
            (None, Scalar::Float) => {
                serializer.serialize_f32((number as f32).clamp(f32::MIN, f32::MAX))
            }
            (None, Scalar::Int | Scalar::Uint) => serializer.serialize_i64(number as i64),
            (None, Scalar::Bool) => serializer.serialize_bool(number != 0.0),
        }
    }
}

struct Preset<'a>(&'a [Param]);

impl<'de, 'a> Visitor<'de> for Preset<'a> {
    type Value = Vec<(&'a Param, Vec<u32>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from parameter names to values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(name) = map.next_key::<String>()? {
            let param = values::find(self.0, &name).map_err(Error::custom)?;
            let numbers = map.next_value_seed(Numbers {
                param,
                is_whole: true,
            })?;
            entries.push((param, param.check_all(&numbers).map_err(Error::custom)?));
        }
        Ok(entries)
    }
}

/// Reads a value, or nested lists of values, as flat components.
#[derive(Clone, Copy)]
struct Numbers<'a> {
    param: &'a Param,
    /// Whether it is the whole value, and not an item of a list.
    is_whole: bool,
}

impl<'de> DeserializeSeed<'de> for Numbers<'_> {
    type Value = Vec<f64>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<f64>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Numbers<'_> {
    type Value = Vec<f64>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} for `{}`", self.param.ty, self.param.path())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Vec<f64>, E> {
        Ok(vec![number])
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Vec<f64>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Vec<f64>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Vec<f64>, E> {
        self.visit_str(if value { "true" } else { "false" })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Vec<f64>, E> {
        if !self.is_whole {
            return self.param.parse_numbers(text.trim()).map_err(E::custom);
        }
        let words = self.param.parse(text).map_err(E::custom)?;
        let decode = |word| self.param.ty.scalar.decode(word);
        Ok(words.into_iter().map(decode).collect())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<f64>, A::Error> {
        let element = Self {
            is_whole: false,
            ..self
        };
        let mut numbers = Vec::new();
        while let Some(item) = items.next_element_seed(element)? {
            numbers.extend(item);
        }
        Ok(numbers)
    }
}
