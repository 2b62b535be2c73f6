//! The rectangles that are drawn to make one field.

use super::layout::{self, FieldKind, FieldLayout};
use super::shelves::Slot;
use crate::pipeline::kernel::{Edges, Instance, Kernel};
use std::cmp::Reverse;

/// In squared texels of its result: the variance that a halving adds to a blur.
const EVEN_HALVING_VARIANCE: f32 = 3.0 / 16.0;
/// The middle of the range that it has at a scale of less than 2.
const UNEVEN_HALVING_VARIANCE: f32 = 5.0 / 32.0;
/// A bilinear read adds from nothing, at a texel's centre, up to this much.
const MAX_BILINEAR_VARIANCE: f32 = 0.25;
/// Only a field of a single texel, on which it has no effect, comes to more than this.
const MAX_SIGMA: f32 = 16.0;

/// One field to work out.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub source: Slot,
    /// It has the size that the field's layout gives.
    pub target: Slot,
    /// A blur's radius, or a distance's range.
    pub radius: f32,
}

/// A texture that an operation reads or writes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Source,
    Temporary(usize),
    /// The second temporary, and the first as well.
    BothTemporaries,
    /// A layer of the target.
    Target(u32),
}

/// What the operations of one draw have in common. Draws run in the order of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawKey {
    pub kernel: Kernel,
    /// How many more halvings follow.
    remaining: Reverse<u32>,
    pub reads: Place,
    pub writes: Place,
}

/// One rectangle. Its instance lacks the size of the target texture.
pub type Operation = (DrawKey, Instance);

/// A job with its layout.
#[derive(Clone)]
pub struct Recipe {
    kind: FieldKind,
    edges: Edges,
    job: Job,
    layout: FieldLayout,
}

/// A picture on its way to being a field.
#[derive(Clone, Copy)]
struct Image {
    place: Place,
    slot: Slot,
    /// Its texels that lie before the source's corner, along each axis.
    border: [u32; 2],
}

impl Recipe {
    pub fn new(kind: FieldKind, edges: Edges, job: Job) -> Self {
        let layout = match edges {
            Edges::Clear => layout::layout(kind, job.source.size(), job.radius),
            Edges::Mirrored => layout::viewport_layout(kind, job.source.size(), job.radius),
        };
        debug_assert_eq!(layout.size, job.target.size());
        Self {
            kind,
            edges,
            job,
            layout,
        }
    }

    /// The room that it needs in each of the two temporaries.
    pub fn room(&self) -> [u32; 2] {
        let [width, height] = self.layout.size;
        match self.kind {
            FieldKind::Distance => [width, height],
            FieldKind::Blur => {
                let largest = self.halved_size(self.layout.level.min(1));
                [width.max(largest[0]), largest[1]]
            }
        }
    }

    /// Adds its operations, which use the same `room` in both temporaries.
    pub fn add(&self, room: Slot, operations: &mut Vec<Operation>) {
        let source = Image {
            place: Place::Source,
            slot: self.job.source,
            border: [0; 2],
        };
        let target = Image {
            place: Place::Target(self.job.target.layer),
            slot: self.job.target,
            border: [self.layout.margin >> self.layout.level; 2],
        };
        match self.kind {
            FieldKind::Distance => self.add_distance(source, target, room, operations),
            FieldKind::Blur => self.add_blur(source, target, room, operations),
        }
    }

    fn add_distance(
        &self,
        source: Image,
        target: Image,
        room: Slot,
        operations: &mut Vec<Operation>,
    ) {
        let at = |place: Place| Image {
            place,
            slot: room,
            ..target
        };
        let coverage = at(Place::Temporary(0));
        for (kernel, from, to) in [
            (Kernel::Coverage, source, coverage),
            (Kernel::DistanceRows, coverage, at(Place::Temporary(1))),
            (Kernel::DistanceColumns, at(Place::BothTemporaries), target),
        ] {
            let (key, mut instance) = operation(kernel, from, to, [1.0; 2]);
            instance.reach = layout::distance_bucket(self.job.radius);
            operations.push((key, instance));
        }
    }

    fn add_blur(&self, source: Image, target: Image, room: Slot, operations: &mut Vec<Operation>) {
        let mut image = source;
        for level in 1..=self.layout.level {
            // Counted from the last, the halvings of all jobs write the same temporary.
            let remaining = self.layout.level - level;
            let halved = Image {
                place: Place::Temporary(1 - remaining as usize % 2),
                slot: room.with_size(self.halved_size(level)),
                border: [self.halved_border(level); 2],
            };
            let scale =
                [0, 1].map(|axis| self.texel_side(level, axis) / self.texel_side(level - 1, axis));
            let (mut key, instance) = operation(Kernel::Halve, image, halved, scale);
            key.remaining = Reverse(remaining);
            operations.push((key, instance));
            image = halved;
        }
        let rows = Image {
            place: Place::Temporary(0),
            slot: room.with_size([target.slot.width, image.slot.height]),
            border: [target.border[0], image.border[1]],
        };
        let passes = [
            (Kernel::BlurRows, image, rows),
            (Kernel::BlurColumns, rows, target),
        ];
        for (axis, (kernel, from, to)) in passes.into_iter().enumerate() {
            let (key, mut instance) = operation(kernel, from, to, [1.0; 2]);
            instance.sigma = self.remaining_sigma(axis);
            instance.reach = layout::blur_reach(instance.sigma) as f32;
            operations.push((key, instance));
        }
    }

    /// Halving spreads a picture by one texel, unless it is mirrored.
    fn halved_border(&self, level: u32) -> u32 {
        (level > 0 && self.edges == Edges::Clear).into()
    }

    fn halved_size(&self, level: u32) -> [u32; 2] {
        let halve = |side: u32| side.div_ceil(1 << level) + 2 * self.halved_border(level);
        self.job.source.size().map(halve)
    }

    /// The source's texels that one texel spans after this many halvings.
    fn texel_side(&self, level: u32, axis: usize) -> f32 {
        match self.edges {
            Edges::Clear => (1 << level) as f32,
            Edges::Mirrored => {
                self.job.source.size()[axis] as f32 / self.halved_size(level)[axis] as f32
            }
        }
    }

    /// In the field's texels: the blur that is left to do, given that the halvings and the
    /// shader's bilinear read blur too. Variances add.
    fn remaining_sigma(&self, axis: usize) -> f32 {
        let last = self.layout.level;
        let mut variance = layout::sigma(self.job.radius).powi(2);
        for level in 1..=last {
            let side = self.texel_side(level, axis);
            let added = if side == 2.0 * self.texel_side(level - 1, axis) {
                EVEN_HALVING_VARIANCE
            } else {
                UNEVEN_HALVING_VARIANCE
            };
            variance -= added * side * side;
        }
        let side = self.texel_side(last, axis);
        let in_field = variance / (side * side) - bilinear_variance(side);
        in_field.sqrt().min(MAX_SIGMA)
    }
}

/// The middle of the range of variances that bilinear reads add at the centres of the source's
/// texels, if a texel of the field spans `side` of those. At `t` of the way it is `t * (1 - t)`.
fn bilinear_variance(side: f32) -> f32 {
    if side == 1.0 {
        return 0.0;
    }
    // How near those centres come to the field's, and to halfway between them.
    let nearest = if side % 2.0 == 0.0 { 0.5 / side } else { 0.0 };
    (nearest * (1.0 - nearest) + MAX_BILINEAR_VARIANCE - nearest * nearest) / 2.0
}

/// Draws `to` from `from`. Each of its texels spans `scale` of the other's.
fn operation(kernel: Kernel, from: Image, to: Image, scale: [f32; 2]) -> Operation {
    let rectangle = |slot: Slot| [slot.x, slot.y, slot.width, slot.height].map(|n| n as f32);
    let instance = Instance {
        target: rectangle(to.slot),
        source: rectangle(from.slot),
        offset: [0, 1].map(|axis| from.border[axis] as f32 - to.border[axis] as f32 * scale[axis]),
        scale,
        source_layer: from.slot.layer as f32,
        ..Instance::default()
    };
    let key = DrawKey {
        kernel,
        remaining: Reverse(0),
        reads: from.place,
        writes: to.place,
    };
    (key, instance)
}
