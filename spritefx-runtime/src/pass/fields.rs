//! The blurs and distances that an effect's passes read, worked out anew in each frame.

use super::buffers::Buffers;
use crate::context::Context;
use crate::error::Error;
use crate::scratch::{
    Edges, FIELD_FORMAT, Job, Kernels, ScratchTexture, Slot, Work, viewport_layout,
};
use crate::upload::{Staging, Step, record};
use spritefx_core::{Description, Field, FieldKind, Source};
use std::ops::Range;

#[derive(Default)]
pub struct Fields {
    /// In the order of the passes, and then of each one's fields.
    all: Vec<Stored>,
    /// The version of the buffers that those are of.
    buffers_version: u64,
    /// Counts the changes of textures.
    version: u64,
    kernels: Kernels,
    steps: Vec<Step>,
}

struct Stored {
    pass: usize,
    kind: FieldKind,
    radius: f32,
    source: ScratchTexture,
    /// A blur's size follows its radius. This has each size so far, with the one in use last.
    textures: Vec<ScratchTexture>,
    /// Its part of [`Fields::steps`].
    steps: Range<usize>,
}

impl Fields {
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The texture of a pass's field, after [`Self::fit`].
    pub fn texture(&self, pass: usize, field: u32) -> &wgpu::Texture {
        let first = self.all.partition_point(|stored| stored.pass < pass);
        self.all[first + field as usize].texture().raw()
    }

    /// Makes the next [`Self::fit`] start afresh.
    pub fn clear(&mut self) {
        self.all.clear();
        self.kernels = Kernels::default();
    }

    /// Gives each field a texture of the size that its radius asks for.
    pub fn fit(
        &mut self,
        context: &Context,
        effect: &Description,
        buffers: &Buffers,
        words: &[u32],
    ) -> Result<(), Error> {
        if std::mem::replace(&mut self.buffers_version, buffers.version()) != buffers.version() {
            self.clear();
        }
        let passes = effect.passes.iter().enumerate();
        let fields = passes.flat_map(|(index, pass)| {
            let fields = pass.shader.fields.iter();
            fields.map(move |field| (index, field))
        });
        for (index, (pass, field)) in fields.enumerate() {
            if index == self.all.len() {
                self.all.push(Stored::new(context, buffers, pass, field)?);
            }
            let stored = &mut self.all[index];
            stored.radius = field.radius(words, stored.source.size());
            self.version += u64::from(stored.choose_texture(context)?);
        }
        Ok(())
    }

    /// Plans the draws of all the fields, whose instances it adds to `staging`.
    pub fn plan(&mut self, context: &Context, staging: &mut Staging) -> Result<(), Error> {
        self.steps.clear();
        self.kernels.begin();
        for stored in &mut self.all {
            let job = Job {
                source: Slot::at_origin(stored.source.size()),
                target: Slot::at_origin(stored.texture().size()),
                radius: stored.radius,
            };
            let work = Work {
                kind: stored.kind,
                edges: Edges::Mirrored,
                source: &stored.source,
                target: stored.texture(),
                jobs: &[job],
            };
            let start = self.steps.len();
            self.kernels.plan(context, work, staging, &mut self.steps)?;
            stored.steps = start..self.steps.len();
        }
        Ok(())
    }

    /// Works out the fields that a pass reads.
    pub fn record(&self, pass: usize, encoder: &mut wgpu::CommandEncoder) {
        for stored in self.all.iter().filter(|stored| stored.pass == pass) {
            record(&self.steps[stored.steps.clone()], encoder);
        }
    }
}

impl Stored {
    fn new(
        context: &Context,
        buffers: &Buffers,
        pass: usize,
        field: &Field,
    ) -> Result<Self, Error> {
        // Only an effect that did not come from the compiler can fail this.
        let Source::Buffer(buffer) = field.of else {
            let problem = "a full-screen field must be of one of the effect's buffers";
            return Err(Error::UnsuitableTexture(problem.into()));
        };
        // No pass both reads and writes such a buffer, so it has one side.
        let source = buffers.all()[buffer as usize].texture_after(0);
        Ok(Self {
            pass,
            kind: field.kind,
            radius: 0.0,
            source: ScratchTexture::of(context, source)?,
            textures: Vec::new(),
            steps: 0..0,
        })
    }

    fn texture(&self) -> &ScratchTexture {
        &self.textures[self.textures.len() - 1]
    }

    /// Returns whether the texture in use has changed.
    fn choose_texture(&mut self, context: &Context) -> Result<bool, Error> {
        let size = viewport_layout(self.kind, self.source.size(), self.radius).size;
        let texture = match self.textures.iter().position(|it| it.size() == size) {
            Some(index) if index + 1 == self.textures.len() => return Ok(false),
            Some(index) => self.textures.remove(index),
            None => ScratchTexture::new(context, FIELD_FORMAT, size, 1)?,
        };
        self.textures.push(texture);
        Ok(true)
    }
}
