//! Parameter values by name, for effects that are compiled at run time.

use crate::{Description, Param, ParamError};
use std::sync::Arc;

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
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    params: Arc<[Param]>,
    words: Vec<u32>,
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
        }
    }

    /// The parameters.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The uniform struct.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The parameters, and the uniform struct to change through [`Param::set_number`].
    pub fn edit(&mut self) -> (&[Param], &mut [u32]) {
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
        let param = find(&self.params, name)?;
        write(param, &mut self.words, &param.parse(text)?);
        Ok(())
    }

    /// Takes over, clamped, each value of `old` that is not at its default and whose parameter
    /// still has the same name and type.
    pub fn keep_changes(&mut self, old: &Self) {
        for before in old
            .params
            .iter()
            .filter(|param| param.numbers(&old.words) != param.default_numbers())
        {
            let same = |param: &&Param| param.path() == before.path() && param.ty == before.ty;
            if let Some(param) = self.params.iter().find(same) {
                param.set_numbers(&mut self.words, &before.numbers(&old.words));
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
