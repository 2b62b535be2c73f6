//! The uniform buffers and bindings of a list's groups, kept from frame to frame.

use super::groups::Groups;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::artwork::Atlases;
use crate::sprite::binding::Bindings;
use crate::sprite::inputs::Inputs;
use crate::sprite::material::Setup;
use crate::sprite::prepass::Workspace;
use crate::sprite::roster::Roster;
use crate::view::View;
use hashbrown::HashMap;
use spritefx_core::abi::SPRITE_WORDS;
use std::sync::Arc;

/// A slot that has not been needed for this many frames is freed.
const MAX_IDLE_FRAMES: u64 = 256;

/// What one group is drawn with. It has a buffer of its own, so that its bindings stay good while
/// other groups come and go.
pub struct Slot {
    pub bindings: Bindings,
    pub buffer: wgpu::Buffer,
    atlases: Atlases,
    scratch: Option<(Workspace, Roster)>,
    last_frame: u64,
}

/// The slots of one setup, which its groups take in order.
#[derive(Default)]
struct Shelf {
    slots: Vec<Slot>,
    taken: usize,
}

#[derive(Default)]
pub struct Slots {
    shelves: HashMap<Arc<Setup>, Shelf>,
    frame: u64,
}

impl Slots {
    /// Makes all the slots free to be taken.
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        let is_recent = |slot: &Slot| self.frame - slot.last_frame <= MAX_IDLE_FRAMES;
        self.shelves.retain(|setup, shelf| {
            // A setup that the program has let go of would keep its textures alive.
            let is_wanted = shelf.taken > 0 || Arc::strong_count(setup) > 1;
            shelf.taken = 0;
            shelf.slots.retain(is_recent);
            is_wanted && !shelf.slots.is_empty()
        });
    }

    /// Submits the work in scratch space that was lost with a dropped encoder.
    pub fn ensure_arrival(&self) {
        let taken = self
            .shelves
            .values()
            .flat_map(|shelf| &shelf.slots[..shelf.taken]);
        for (workspace, _) in taken.filter_map(|slot| slot.scratch.as_ref()) {
            workspace.ensure_arrival();
        }
    }

    /// Takes a slot, and binds it for the group with this index. Records the work in scratch space
    /// that its sprites need, and gives their `instances` its addresses.
    pub fn bind(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        (groups, index): (&Groups, usize),
        instances: &mut [u32],
        views: &[View],
    ) -> Result<&Slot, Error> {
        let group = &groups.all()[index];
        let params = groups.params(group);
        let entry = self.shelves.entry(group.setup.clone());
        // An equal setup may have another version, which would look like a change.
        let setup = entry.key().clone();
        let shelf = entry.or_default();
        let uniform_buffer = |bindings: &Bindings| {
            let device = &context.shared.device;
            device.buffer(bindings.bytes().len(), wgpu::BufferUsages::UNIFORM)
        };
        if shelf.taken == shelf.slots.len() {
            let bindings = Bindings::new(setup.material.effect());
            shelf.slots.push(Slot {
                buffer: uniform_buffer(&bindings)?,
                bindings,
                atlases: Atlases::new(groups.artworks(group)[0].clone()),
                scratch: None,
                last_frame: self.frame,
            });
        }
        let slot = &mut shelf.slots[shelf.taken];
        shelf.taken += 1;
        slot.last_frame = self.frame;

        slot.atlases.assign(groups.artworks(group));
        slot.bindings.make_room(group.pages.len(), views.len());
        if slot.buffer.size() < slot.bindings.bytes().len() as u64 {
            slot.buffer = uniform_buffer(&slot.bindings)?;
        }
        let mut inputs = Inputs::new(&setup, &slot.atlases, group.depth, views)?;
        inputs.needs = group.needs;
        inputs.typical_area = group.area / group.sprites as f32;
        if let kept @ [_, ..] = groups.kept(index) {
            let effect = setup.material.effect();
            let create = || {
                (
                    Workspace::new(context, effect, inputs.shader),
                    Roster::new(group.stride),
                )
            };
            let (workspace, roster) = slot.scratch.get_or_insert_with(create);
            let carried = |start: usize| start + SPRITE_WORDS..start + group.stride;
            roster.clear();
            for &(sprite, start) in kept {
                roster.push(&sprite, instances[carried(start)].iter().copied());
            }
            workspace.fill(encoder, roster, 0..kept.len(), (&inputs, params), false)?;
            for (index, &(_, start)) in kept.iter().enumerate() {
                instances[carried(start)].copy_from_slice(roster.carried(index));
            }
            inputs.sheets = workspace.sheets();
        }
        slot.bindings.refresh(context, &slot.buffer, &inputs)?;
        slot.bindings.params_mut().copy_from_slice(params);
        Ok(slot)
    }
}
