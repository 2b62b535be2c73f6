//! Finds a sheet's frames and animations by name.

use super::error::SheetError;
use std::collections::HashMap;

/// The names that an error lists.
const MAX_LISTED: usize = 8;

/// The indices of things of one kind. Aseprite lets several have one name.
#[derive(Clone, Debug)]
pub struct Names {
    kind: &'static str,
    /// For each name, its first index and whether it has others.
    indices: HashMap<String, (usize, bool)>,
}

impl Names {
    pub fn new<'a>(kind: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let mut indices = HashMap::<String, (usize, bool)>::new();
        for (index, name) in names.enumerate() {
            indices
                .entry(name.into())
                .and_modify(|(_, has_others)| *has_others = true)
                .or_insert((index, false));
        }
        Self { kind, indices }
    }

    pub fn find(&self, name: &str) -> Result<usize, SheetError> {
        let kind = self.kind;
        match self.indices.get(name) {
            Some(&(index, false)) => Ok(index),
            Some(_) => Err(SheetError::AmbiguousName {
                kind,
                name: name.into(),
            }),
            None => Err(SheetError::NoSuchName {
                kind,
                name: name.into(),
                known: self.list(name),
            }),
        }
    }

    /// Some of the names in order, with those that contain `wanted` first.
    fn list(&self, wanted: &str) -> String {
        let mut names: Vec<_> = self.indices.iter().collect();
        names.sort_by_key(|(name, (index, _))| (!name.contains(wanted), *index));
        let listed = names.iter().take(MAX_LISTED);
        let listed: Vec<_> = listed.map(|(name, _)| format!("`{name}`")).collect();
        match names.len() - listed.len() {
            0 if names.is_empty() => "none".into(),
            0 => listed.join(", "),
            more => format!("{} and {more} more", listed.join(", ")),
        }
    }
}
