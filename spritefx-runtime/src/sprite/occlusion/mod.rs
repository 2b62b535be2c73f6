//! Skips the pixels of sprites that later sprites hide.
//!
//! The sprites are drawn twice into an overlay, with their order as their depth. First only their
//! solid pixels are, from the front. Then all that those leave visible is, in order. The `estimate`
//! says whether that pays, from the sprites' areas and from what the `probe` has seen.

mod estimate;
mod probe;

use super::binding::{Bindings, SpriteDraw};
use super::inputs::{Inputs, Phase};
use super::overlay::Overlay;
use super::storage::Storage;
use crate::context::{Context, HiddenPixels};
use crate::error::Error;
use crate::target::Blend;
use crate::upload::Receipt;
use crate::view::{MAIN_VIEW, View};
use probe::Probe;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// With more, neighbours in the order would round to one depth.
const MAX_SPRITES: usize = 1 << 20;
/// The solid pixels take this many draws, as only whole draws can go from the front.
const MAX_DRAWS: usize = 512;
const MIN_SPRITES_PER_DRAW: usize = 32;
/// After this many uploads without it, an overlay is freed, and the sprites' solidity forgotten.
const MAX_IDLE_UPLOADS: u32 = 1024;

/// One for each view.
#[derive(Default)]
struct Sight {
    overlay: Option<Overlay>,
    /// Whether the overlay has the sprites of the last upload.
    is_drawn: bool,
    idle_uploads: u32,
    /// Whether the program has drawn all the sprites at once since the last upload.
    is_wanted: AtomicBool,
    probe: Probe,
}

#[derive(Default)]
pub struct Occlusion {
    sights: Vec<Sight>,
    receipt: Receipt,
}

impl Occlusion {
    /// Decides for an upload, and says whether any view will skip hidden pixels.
    pub fn choose(&mut self, context: &Context, storage: &Storage, inputs: &Inputs<'_>) -> bool {
        if self.sights.is_empty() {
            self.sights.push(Sight::default());
            *self.sights[MAIN_VIEW].is_wanted.get_mut() = true;
        }
        self.sights.resize_with(inputs.views.len(), Sight::default);
        for (sight, view) in self.sights.iter_mut().zip(inputs.views) {
            let is_wanted = std::mem::take(sight.is_wanted.get_mut());
            sight.is_drawn = is_wanted
                && sight.pays(context, storage, inputs, view)
                && keeps_picture(context, storage, inputs, view);
            sight.idle_uploads = (sight.idle_uploads + 1) * u32::from(!sight.is_drawn);
            if sight.idle_uploads > MAX_IDLE_UPLOADS {
                *sight = Sight::default();
            }
        }
        self.sights.iter().any(|sight| sight.is_drawn)
    }

    /// Records the drawing of the overlays that were chosen, after the sprites' upload.
    pub fn record(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        (storage, bindings): (&Storage, &Bindings),
        views: &[View],
    ) {
        self.receipt = self.receipt.renewed();
        self.receipt.watch(encoder);
        for (index, (sight, view)) in self.sights.iter_mut().zip(views).enumerate() {
            let draws = bindings.phases(index).filter(|_| sight.is_drawn);
            // Without the memory for an overlay, the sprites can still be drawn one by one.
            sight.is_drawn = draws.is_some_and(|draws| {
                sight
                    .record(context, encoder, storage, &draws, view)
                    .is_ok()
            });
        }
    }

    /// Draws the sprites in `range` of `len`, if an overlay has them. Returns whether it did.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        range: &Range<usize>,
        len: usize,
    ) -> bool {
        let is_whole = range.start == 0 && range.end >= len;
        let Some(sight) = self.sights.get(view).filter(|_| is_whole) else {
            return false;
        };
        sight.is_wanted.store(true, Ordering::Relaxed);
        let overlay = sight.overlay.as_ref();
        let overlay = overlay.filter(|_| sight.is_drawn && !self.receipt.is_lost());
        overlay.inspect(|overlay| overlay.draw(pass)).is_some()
    }
}

impl Sight {
    fn record(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        storage: &Storage,
        [solid, visible]: &[SpriteDraw; 2],
        view: &View,
    ) -> Result<(), Error> {
        let target = Phase::Solid.target(context);
        let overlay = Overlay::reuse(self.overlay.take(), context, target, view, Blend::Alpha)?;
        let overlay = self.overlay.insert(overlay);
        let len = storage.len();
        let step = len.div_ceil(MAX_DRAWS).max(MIN_SPRITES_PER_DRAW);
        let from_the_front = (0..len).step_by(step).rev();
        let parts = from_the_front.map(|start| start..len.min(start + step));

        let mut pass = overlay.begin(encoder, true);
        storage.draw_parts(&mut pass, parts, solid);
        if self.probe.is_due() {
            drop(pass);
            let layers = storage.samples().layers(view, len);
            self.probe
                .record(context, encoder, overlay.texture(), layers)?;
            pass = overlay.begin(encoder, false);
        }
        storage.draw_parts(&mut pass, std::iter::once(0..len), visible);
        Ok(())
    }

    fn pays(&self, context: &Context, storage: &Storage, inputs: &Inputs<'_>, view: &View) -> bool {
        let cost = inputs.shader.cost;
        match context.hidden_pixels() {
            HiddenPixels::Automatic if cost > 0 => {
                estimate::pays(storage.samples(), storage.len(), view, cost, &self.probe)
            }
            HiddenPixels::Skipped => true,
            HiddenPixels::Automatic | HiddenPixels::Drawn => false,
        }
    }
}

/// Whether drawing the sprites now, into an overlay, gives what drawing them later would.
fn keeps_picture(context: &Context, storage: &Storage, inputs: &Inputs<'_>, view: &View) -> bool {
    // A sprite whose vertices move may fold over itself, and its layers have one rank.
    if inputs.shader.grid_vertices > 0 {
        return false;
    }
    let [x_axis, y_axis, ..] = view.matrix();
    (1..=MAX_SPRITES).contains(&storage.len())
        && [&x_axis[2..], &y_axis[2..]] == [[0.0; 2]; 2]
        && may_skip(context, inputs)
}

/// The part of that which depends on neither the sprites nor the camera.
pub fn may_skip(context: &Context, inputs: &Inputs<'_>) -> bool {
    inputs.blend == Blend::Alpha
        && Overlay::suits(context, inputs.blend)
        && context.target().samples == 1
        && inputs.page_count() == 1
        && !inputs.reads_live_texture()
}
