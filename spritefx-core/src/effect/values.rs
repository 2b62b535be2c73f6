//! Parameter values by name, for effects that are compiled at run time.

use super::mixture;
use crate::{Description, Param, ParamError};
use std::sync::{Arc, OnceLock};

/// The values of an effect's parameters, set by name: what a generated `Params` struct is to a
/// derived effect.
///
/// ```
/// # #[cfg(feature = "compiler")] {
/// use spritefx_core::Values;
/// use spritefx_core::compiler::{Options, ShaderSource, compile};
///
/// let compiled = compile(&[ShaderSource::file("flash")], &Options::default()).unwrap();
/// let mut values = Values::new(&compiled.effect);
/// values.set("color", "#ff0000").unwrap();
/// assert!(values.set("amount", "7").is_err());
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Values {
    params: Arc<[Param]>,
    words: Vec<u32>,
    /// For a mixture, `words` with the slots filled, once they have been asked for.
    filled: OnceLock<Vec<u32>>,
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.params == other.params && self.words == other.words
    }
}

impl Values {
    /// The effect's defaults.
    pub fn new(effect: &Description) -> Self {
        let mut words = vec![0; effect.uniform_words as usize];
        for param in effect.params.iter() {
            write(param, &mut words, &param.default);
        }
        Self {
            params: effect.params.as_ref().into(),
            words,
            filled: OnceLock::new(),
        }
    }

    /// The parameters.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The uniform struct.
    pub fn words(&self) -> &[u32] {
        if !mixture::has_variant_params(&self.params) {
            return &self.words;
        }
        self.filled.get_or_init(|| {
            let mut words = self.words.clone();
            mixture::fill_slots(&self.params, &mut words);
            words
        })
    }

    /// The parameters, and the uniform struct to change through [`Param::set_number`].
    pub fn edit(&mut self) -> (&[Param], &mut [u32]) {
        self.filled.take();
        (&self.params, &mut self.words)
    }

    /// The parameter with this Rust name or uniform name. In a stack, `stage.name` picks a stage.
    ///
    /// # Errors
    ///
    /// If no parameter has the name, or several have.
    pub fn param(&self, name: &str) -> Result<&Param, ParamError> {
        find(&self.params, name)
    }

    /// Sets a parameter from text: `0.5`, `1,0.5,0`, `#ff942e`, `true`, or the name of a choice.
    ///
    /// # Errors
    ///
    /// If the name is not that of one parameter, or the parameter does not take the value.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        let (params, words) = self.edit();
        let param = find(params, name)?;
        write(param, words, &param.parse(text)?);
        Ok(())
    }

    /// Takes over, clamped, each value of `old` that is not at its default and whose parameter
    /// still has the same name and type.
    pub fn keep_changes(&mut self, old: &Self) {
        let (params, words) = self.edit();
        for before in old
            .params
            .iter()
            .filter(|param| !param.is_default(&old.words))
        {
            let same = |param: &&Param| param.path() == before.path() && param.ty == before.ty;
            if let Some(param) = params.iter().find(same) {
                param.set_numbers(words, &before.numbers(&old.words));
            }
        }
    }
}

pub(crate) fn write(param: &Param, words: &mut [u32], components: &[u32]) {
    for (component, &word) in components.iter().enumerate() {
        words[param.word(component)] = word;
    }
}

pub(crate) fn find<'p>(params: &'p [Param], name: &str) -> Result<&'p Param, ParamError> {
    // A mixture's tag is in no stage, and a variant may have a parameter of the same name.
    if let Some(first) = params
        .first()
        .filter(|first| first.stage.is_empty() && first.name == name)
    {
        return Ok(first);
    }
    let list = |params: &[&Param]| {
        params
            .iter()
            .map(|param| format!("`{}`", param.path()))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let is_named = |param: &&Param| {
        let in_stage = name
            .strip_prefix(&*param.stage)
            .and_then(|rest| rest.strip_prefix('.'));
        [Some(name), in_stage]
            .into_iter()
            .flatten()
            .any(|name| param.name == name || param.uniform == name)
    };
    match *params.iter().filter(is_named).collect::<Vec<_>>() {
        [param] => Ok(param),
        [] => {
            let known = if params.is_empty() {
                "none".into()
            } else {
                list(&params.iter().collect::<Vec<_>>())
            };
            Err(ParamError::Unknown {
                name: name.into(),
                known,
            })
        }
        ref several => Err(ParamError::Ambiguous {
            name: name.into(),
            candidates: list(several),
        }),
    }
}
