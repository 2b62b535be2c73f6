//! Uniforms that their language describes, as Godot's hints do.

use crate::Param;
use crate::compiler::front::annotation::Sampling;
use crate::compiler::front::dialect::{HintedTexture, Role};
use crate::compiler::front::interface::{Interface, ParamId, Wire, WireSource};
use naga::FastHashMap;

/// The wire of a sampler, or of the element at `path`, with what its `@texture` adds.
pub fn wire(hinted: &HintedTexture, path: &str, sampling: Sampling<'_>) -> Wire {
    let mut wire = hinted.wire.clone();
    wire.filter = sampling.filter.or(wire.filter);
    wire.wrap = sampling.wrap.or(wire.wrap);
    if let WireSource::Named {
        uniform,
        label,
        file,
    } = &mut wire.source
    {
        *uniform += path;
        *label = sampling.label.map(str::to_owned);
        *file = sampling.file.unwrap_or_default().into();
        wire.is_companion = sampling.is_companion;
        wire.may_be_blank = true;
    }
    wire
}

/// Makes parameters of the stage `shared` until a sprite carries at most `room` words: first those
/// that nothing reads, then the largest, and of equals the last. Gives a note that names them.
pub fn share_excess(
    interface: &mut Interface,
    roles: &FastHashMap<&str, &Role>,
    room: usize,
) -> Option<String> {
    let mut excess = interface.sprite_words().len().saturating_sub(room);
    let candidate = |id: &ParamId| {
        let ParamId::Live(index) = *id else {
            return None;
        };
        let param = &interface.params[index];
        let Role::HintedParam(hinted) = roles.get(&*param.uniform)? else {
            return None;
        };
        let may_share = !hinted.is_per_sprite && !param.shared && param.variant.is_none();
        may_share.then_some((!hinted.is_read, param.ty.components(), index))
    };
    let mut candidates: Vec<_> = interface.of_stage.values().filter_map(candidate).collect();
    candidates.sort_unstable();
    let mut names = Vec::new();
    while excess > 0
        && let Some((is_unread, words, index)) = candidates.pop()
    {
        let param = &mut interface.params[index];
        param.shared = true;
        excess = excess.saturating_sub(words);
        names.extend((!is_unread).then(|| format!("`{}`", param.path())));
    }
    names.reverse();
    (!names.is_empty()).then(|| {
        let names = names.join(", ");
        format!("a sprite has no room for every uniform, so these are `shared`: {names}")
    })
}

/// Keeps what [`share_excess`] made of a parameter, when its pass is bound again.
pub fn as_before(interface: &Interface, param: &Param) -> Param {
    let mut param = param.clone();
    if let Some(&id) = interface.of_stage.get(&*param.name) {
        param.shared |= interface.param(id).shared;
    }
    param
}
