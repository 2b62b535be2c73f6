//! A sheet's JSON, read so that an error can name its frame and its field.

use super::error::SheetError;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::ops::RangeInclusive;

/// The most characters of a wrong value that an error shows.
const MAX_SHOWN: usize = 40;

#[derive(Deserialize)]
#[serde(expecting = "an object with `frames`")]
pub struct Document {
    pub frames: Frames,
    #[serde(default)]
    pub meta: Value,
    #[serde(default)]
    pub animations: Value,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, SheetError> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let problem = format!("it is not {} text", encoding.name());
            return Err(SheetError::Syntax(problem));
        }
        serde_json::from_str(&text).map_err(|error| SheetError::Syntax(error.to_string()))
    }
}

/// The frames in the file's order, by which tags count them. Those of a hash have their keys, which
/// may repeat.
pub struct Frames(pub Vec<(Option<String>, Value)>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("`frames` to be an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, frame)) = map.next_entry()? {
            self.0.push((Some(name), frame));
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(frame) = array.next_element()? {
            self.0.push((None, frame));
        }
        Ok(self)
    }
}

/// A value, and where it is. One that is missing is null.
#[derive(Clone)]
pub struct Field<'a> {
    value: &'a Value,
    /// What it belongs to, such as a frame.
    owner: &'a str,
    path: String,
}

impl<'a> Field<'a> {
    pub fn new(value: &'a Value, owner: &'a str, path: &str) -> Self {
        let path = path.into();
        Self { value, owner, path }
    }

    /// The same value, as the whole of something that has a name.
    pub fn as_owner<'b>(&'b self, owner: &'b str) -> Field<'b> {
        Field::new(self.value, owner, "")
    }

    pub fn get(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = format!("{}{dot}{key}", self.path);
        Self::new(&self.value[key], self.owner, &path)
    }

    pub fn is_present(&self) -> bool {
        !self.value.is_null()
    }

    /// Reads it, unless it is missing.
    pub fn optional<T>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, SheetError>,
    ) -> Result<Option<T>, SheetError> {
        self.is_present().then(|| read(self)).transpose()
    }

    pub fn error(&self, problem: impl Into<String>) -> SheetError {
        SheetError::bad_field(self.owner, &self.path, problem)
    }

    /// The error for a value that is not what is `wanted`.
    pub fn expected(&self, wanted: &str) -> SheetError {
        if !self.is_present() {
            return self.error("is missing");
        }
        let mut shown = self.value.to_string();
        if let Some((end, _)) = shown.char_indices().nth(MAX_SHOWN) {
            shown.replace_range(end.., "...");
        }
        self.error(format!("must be {wanted}, not {shown}"))
    }

    pub fn text(&self) -> Result<&'a str, SheetError> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn flag(&self) -> Result<bool, SheetError> {
        let flag = self.value.as_bool();
        flag.ok_or_else(|| self.expected("true or false"))
    }

    /// It may be in quotes, as Aseprite writes a tag's `repeat`.
    fn as_number(&self) -> Option<f64> {
        let quoted = || self.value.as_str()?.parse().ok();
        let number = self.value.as_f64().or_else(quoted);
        number.filter(|number| number.abs() <= f32::MAX.into())
    }

    pub fn number(&self) -> Result<f64, SheetError> {
        self.as_number().ok_or_else(|| self.expected("a number"))
    }

    pub fn whole(&self, range: RangeInclusive<u32>) -> Result<u32, SheetError> {
        let (min, max) = range.into_inner();
        let number = self.as_number().filter(|number| number.fract() == 0.0);
        match number.filter(|number| (min.into()..=max.into()).contains(number)) {
            Some(number) => Ok(number as u32),
            None => Err(self.expected(&format!("a whole number from {min} to {max}"))),
        }
    }

    /// Reads two members of an object.
    pub fn pair<T>(
        &self,
        [first, second]: [&str; 2],
        read: impl Fn(&Self) -> Result<T, SheetError>,
    ) -> Result<[T; 2], SheetError> {
        if !self.value.is_object() {
            return Err(self.expected(&format!("an object with `{first}` and `{second}`")));
        }
        Ok([read(&self.get(first))?, read(&self.get(second))?])
    }

    /// The items of an array. One that is missing has none.
    pub fn items(&self) -> Result<Vec<Self>, SheetError> {
        let item =
            |(index, value)| Self::new(value, self.owner, &format!("{}[{index}]", self.path));
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => Ok(items.iter().enumerate().map(item).collect()),
            _ => Err(self.expected("an array")),
        }
    }

    /// The keys of an object, sorted. One that is missing has none.
    pub fn keys(&self) -> Result<Vec<&'a str>, SheetError> {
        let mut keys: Vec<&str> = match self.value {
            Value::Null => Vec::new(),
            Value::Object(members) => members.keys().map(String::as_str).collect(),
            _ => return Err(self.expected("an object")),
        };
        // Their order otherwise depends on a feature of serde_json that any crate may turn on.
        keys.sort_unstable();
        Ok(keys)
    }
}
