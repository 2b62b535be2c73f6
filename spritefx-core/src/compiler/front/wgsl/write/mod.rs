//! Restates what an effect uses of naga's module as GLSL, and refuses the rest by name.
//!
//! `interface` declares the uniforms and textures, and `entry` calls the fragment shader. Types,
//! constants and variables are declared by `items` when a function first needs them.

mod annotations;
mod body;
mod builtin;
mod entry;
mod expression;
mod interface;
mod items;
mod names;
mod statement;
mod texture;
mod writer;

use super::annotations::Annotations;
use super::declarations::Declarations;
use super::helpers::Helpers;
use super::parse::Parsed;
use super::text::Text;
use super::uses::Uses;
use crate::abi::CHANNELS;
use crate::compiler::ir::FunctionId;
use crate::compiler::source::{Error, closest};
use body::Body;
use writer::{Item, Writer, name_of};

/// Gives the GLSL, and WGSL's names for the channels after the first.
pub fn write<'a>(
    parsed: &'a Parsed,
    declarations: &'a Declarations<'a>,
    annotations: &'a Annotations<'a>,
    helpers: &'a Helpers,
) -> Result<(Text, Vec<(usize, String)>), Error> {
    let entry = entry::choose(parsed, declarations, annotations)?;
    let named = named_functions(parsed, annotations);
    let others: Vec<usize> = (0..parsed.module.entry_points.len())
        .filter(|&index| index != entry)
        .collect();
    let uses = Uses::of(parsed, &[entry], &[&named[..], &parsed.formulas].concat());
    let elsewhere = Uses::of(parsed, &others, &[]);
    let mut writer = Writer::new(
        parsed,
        declarations,
        annotations,
        helpers,
        &uses,
        &elsewhere,
    );
    writer.interface()?;
    // In WGSL a pixel that is discarded goes on, for the sake of its neighbours' derivatives.
    if uses.has_discard && uses.has_derivatives && !Uses::of(parsed, &[], &named).has_discard {
        writer.defer_discard();
    }
    for &id in uses
        .functions
        .iter()
        .filter(|id| !parsed.formulas.contains(id))
    {
        let function = &parsed.module.functions[id];
        if !helpers.glsl_names.contains_key(name_of(&function.name)) {
            let name = writer.function(name_of(&function.name));
            Body::function(&mut writer, &name, function, &parsed.info[id])?;
        }
    }
    writer.entry(entry)?;
    writer.annotations()?;
    let channel_name = |(id, global): (_, &naga::GlobalVariable)| {
        let written = writer.items.get(&Item::Global(id))?;
        let index = written.strip_prefix("iChannel")?.parse().ok()?;
        let name = name_of(&global.name);
        let is_later = (1..CHANNELS as usize).contains(&index);
        (is_later && name != written).then(|| (index, name.to_owned()))
    };
    let globals = parsed.module.global_variables.iter();
    let channel_names = globals.filter_map(channel_name).collect();
    Ok((writer.out, channel_names))
}

/// The functions that annotations name, or nearly do.
fn named_functions(parsed: &Parsed, annotations: &Annotations<'_>) -> Vec<FunctionId> {
    let functions = parsed.module.functions.iter();
    let by_name: naga::FastHashMap<&str, FunctionId> = functions
        .filter_map(|(id, function)| Some((function.name.as_deref()?, id)))
        .collect();
    let movers = annotations.motions.iter().map(|motion| motion.function);
    let filters = annotations.formulas.iter().filter_map(|it| it.filter);
    let names: naga::FastIndexSet<&str> = movers.chain(filters.map(|it| it.text)).collect();
    let find = |(index, name): (usize, &str)| {
        let near = || by_name.get(closest(name, by_name.keys().copied())?);
        by_name
            .get(name)
            .or_else(|| (index == 0).then(near)?)
            .copied()
    };
    names.into_iter().enumerate().filter_map(find).collect()
}
