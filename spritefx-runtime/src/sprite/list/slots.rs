//! The uniform buffers and bindings of a list's groups, kept from frame to frame.

use super::groups::Group;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::binding::{Bindings, Inputs};
use crate::sprite::material::Setup;
use crate::view::View;
use hashbrown::HashMap;
use std::sync::Arc;

/// A slot that has not been needed for this many frames is freed.
const MAX_IDLE_FRAMES: u64 = 256;

/// What one group is drawn with. It has a buffer of its own, so that its bindings stay good while
/// other groups come and go.
pub struct Slot {
    pub bindings: Bindings,
    pub buffer: wgpu::Buffer,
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

    /// Takes a slot, and binds it for a group with this uniform struct.
    pub fn bind(
        &mut self,
        context: &Context,
        group: &Group,
        params: &[u32],
        views: &[View],
    ) -> Result<&Slot, Error> {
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
                last_frame: self.frame,
            });
        }
        let slot = &mut shelf.slots[shelf.taken];
        shelf.taken += 1;
        slot.last_frame = self.frame;

        slot.bindings.set_view_count(views.len());
        if slot.buffer.size() < slot.bindings.bytes().len() as u64 {
            slot.buffer = uniform_buffer(&slot.bindings)?;
        }
        let inputs = Inputs {
            setup: &setup,
            depth: group.depth,
            typical_area: group.area / group.sprites as f32,
            views,
        };
        slot.bindings.refresh(context, &slot.buffer, &inputs)?;
        slot.bindings.params_mut().copy_from_slice(params);
        Ok(slot)
    }
}
