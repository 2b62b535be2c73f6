//! The atlases that one draw call reads, bound for each view.

use super::artwork::Artwork;
use super::inputs::{Inputs, Phase};
use crate::context::Context;
use crate::error::Error;
use crate::material::{Draw, DrawDescriptor, RegionBindings, UniformBindings};
use crate::target::{Blend, ColorSpace};
use crate::texture::{Atlas, Packing, Reading, SharedTable, Texture, TextureOptions};
use spritefx_core::abi::{InputFlags, OutputFlags, extended};
use spritefx_core::{Dimension, Filter, Input, Source};
use std::sync::Arc;

/// What a page is made of.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub inputs: &'a Inputs<'a>,
    /// Its share of their atlases.
    pub artworks: &'a [Arc<Artwork>],
}

impl Contents<'_> {
    fn frame_inputs(&self) -> impl Iterator<Item = &Input> + Clone {
        let textures = &self.inputs.setup.material.effect().textures;
        self.inputs
            .shader
            .inputs
            .iter()
            .filter(|input| extended::is_by_frame(input, textures))
    }

    /// The features of the extended shader, if the basic one will not do.
    fn features(&self) -> Result<Option<u32>, Error> {
        let reasons = [
            (
                self.inputs.needs.extras,
                "sprites with their own z, transform or bright tint",
            ),
            (self.inputs.needs.slices, "sliced sprites"),
            (self.frame_inputs().any(is_companion), "a companion"),
            (self.inputs.snaps, "pixel snap"),
            (self.artworks.len() > 1, "several atlases"),
        ];
        let Some((_, reason)) = reasons.into_iter().find(|(holds, _)| *holds) else {
            return Ok(None);
        };
        if self.inputs.shader.extended_wgsl.is_empty() {
            return Err(Error::TooManyParams(reason));
        }
        let slot_bits = self.artworks.len().next_power_of_two() as u32 - 1;
        let sliced = u32::from(self.inputs.needs.slices) * extended::SLICED;
        let snapped = u32::from(self.inputs.snaps) * extended::SNAPPED;
        Ok(Some(slot_bits | sliced | snapped))
    }
}

fn is_companion(input: &Input) -> bool {
    input.source != Source::Texture(0)
}

/// One input that is read by frame, for one atlas.
struct Frames {
    /// The atlas, whose regions sprites name.
    owner: Texture,
    /// That, or a companion of it.
    texture: Texture,
    /// Whether `texture` is one clear texel, in the place of a companion that is not set.
    is_blank: bool,
    /// For each region of the owner so far, the index of the same frame in a companion.
    companion_indices: Vec<u32>,
    /// The owner's regions that `state` serves.
    known: usize,
    /// Those that are in the shared table.
    written: usize,
    state: Atlas,
    reading: Reading,
    /// Whether its regions' shapes are right for this reading.
    suits_shapes: bool,
}

/// Gives a companion the frames of the regions that its owner has gained, and counts those regions.
/// In a blank one, each frame is trimmed to the one texel.
fn follow(
    owner: &Texture,
    texture: &Texture,
    is_blank: bool,
    indices: &mut Vec<u32>,
) -> Result<usize, Error> {
    let count = owner.regions().len();
    if texture != owner {
        for index in indices.len()..count {
            let mut packing = owner.regions().packing_of(index as u32);
            if is_blank {
                packing = Packing::new(0, 0, 1, 1).with_trim([0, 0], packing.size());
            }
            indices.push(texture.packed_region(packing)?.index);
        }
    }
    Ok(count)
}

impl Frames {
    fn new(
        context: &Context,
        contents: &Contents<'_>,
        artwork: &Artwork,
        input: &Input,
    ) -> Result<Self, Error> {
        let Inputs {
            setup,
            shader,
            blend,
            ..
        } = contents.inputs;
        let given = artwork.texture(setup.material.effect(), input.source)?;
        let is_blank = given.is_none();
        let blank = || Texture::from_rgba(context, [1, 1], &[0; 4], Filter::Nearest);
        let texture = given.cloned().map_or_else(blank, Ok)?;
        let mut companion_indices = Vec::new();
        let known = follow(&artwork.atlas, &texture, is_blank, &mut companion_indices)?;
        let state = texture.atlas(context)?;
        let mut reading = texture.reading(context, input, Some(&state))?;

        // The first input is the one that sprites may shrink for. A region's shape allows for the
        // texture's own filter at full size, and the shader for mip levels and multisampling.
        let own_filter = texture.options().filter;
        let filter = shader.inputs[0].filter.unwrap_or(own_filter);
        let suits_filter = filter == Filter::Nearest || own_filter != Filter::Nearest;
        let suits_shapes = !is_companion(input)
            && shader.keeps_transparency
            && state.has_shapes
            && suits_filter
            && blend.ignores_clear();
        if suits_shapes && shader.hides_clear_colors && filter == Filter::Linear {
            texture.forget_hidden_colors(&mut reading);
        }
        Ok(Self {
            owner: artwork.atlas.clone(),
            texture,
            is_blank,
            companion_indices,
            known,
            written: 0,
            state,
            reading,
            suits_shapes,
        })
    }

    /// Takes in new regions, and says whether the reading still holds.
    fn catch_up(&mut self, context: &Context) -> Result<bool, Error> {
        if !self.is_blank && self.texture.size() != self.owner.size() {
            return Ok(false);
        }
        self.known = follow(
            &self.owner,
            &self.texture,
            self.is_blank,
            &mut self.companion_indices,
        )?;
        Ok(self.texture.atlas(context)? == self.state)
    }

    /// The size of the texture that is read.
    fn size(&self) -> [u32; 2] {
        let texture = self.reading.view.texture();
        [texture.width(), texture.height()]
    }

    fn write_new_regions(&mut self, context: &Context, table: &SharedTable, layer: u32) {
        let [width, height] = self.size();
        let entry = |index: usize| {
            let own = self
                .companion_indices
                .get(index)
                .map_or(index, |&own| own as usize);
            let mut texels = self.texture.regions().texels(own);
            if !self.suits_shapes {
                texels[0][2..].fill(0);
            }
            texels[1][2] = width | height << 16;
            texels[1][3] = self.reading.flags.bits();
            texels
        };
        let entries: Vec<_> = (self.written..self.known).map(entry).collect();
        table.write(&context.shared.device, layer, self.written as u32, &entries);
        self.written = self.known;
    }
}

pub struct Page {
    /// One for each view.
    pub draws: Vec<Draw>,
    /// For each view, one for each [`Phase`], once those have been needed.
    pub phases: Vec<[Draw; 2]>,
    /// Whether some sprites shrink to their visible texels.
    pub trims: bool,
    pub channel_sizes: [Option<[u32; 3]>; 4],
    /// Atlas by atlas, and within each by input.
    frames: Vec<Frames>,
    artworks: Vec<Arc<Artwork>>,
    /// Only the extended shader has these two.
    features: Option<u32>,
    table: Option<SharedTable>,
    material_version: u64,
    sheets: Vec<wgpu::Texture>,
}

impl Page {
    /// Binds the contents with each view's uniforms.
    pub fn new<'a>(
        context: &Context,
        contents: &Contents<'_>,
        uniforms: impl Iterator<Item = UniformBindings<'a>>,
    ) -> Result<Self, Error> {
        let Inputs { setup, shader, .. } = *contents.inputs;
        let material = &setup.material;
        let features = contents.features()?;
        let mut frames = Vec::new();
        for artwork in contents.artworks {
            for input in contents.frame_inputs() {
                frames.push(Frames::new(context, contents, artwork, input)?);
            }
        }
        let regions = frames.iter().map(|frames| frames.known).max().unwrap_or(0);
        let table =
            features.map(|_| SharedTable::new(&context.shared.device, frames.len(), regions));
        let size = |source| material.texture(source).map(Texture::extent);
        let mut channel_sizes = shader.channels.map(size);
        let [width, height] = frames[0].size();
        channel_sizes[0] = Some([width, height, 1]);
        let mut page = Self {
            draws: Vec::new(),
            phases: Vec::new(),
            trims: frames.iter().any(|frames| frames.suits_shapes),
            channel_sizes,
            frames,
            artworks: contents.artworks.into(),
            features,
            table: table.transpose()?,
            material_version: material.version(),
            sheets: contents.inputs.sheets_read().cloned().collect(),
        };
        page.write_new_regions(context);
        for uniforms in uniforms {
            page.draws
                .push(page.bind(context, contents, uniforms, None)?);
        }
        Ok(page)
    }

    /// Binds the phases with each view's uniforms, unless it has.
    pub fn bind_phases<'a>(
        &mut self,
        context: &Context,
        contents: &Contents<'_>,
        uniforms: impl Iterator<Item = UniformBindings<'a>>,
    ) -> Result<(), Error> {
        for uniforms in uniforms.skip(self.phases.len()) {
            let bind = |phase| self.bind(context, contents, uniforms.clone(), Some(phase));
            let [solid, visible] = Phase::ALL.map(bind);
            self.phases.push([solid?, visible?]);
        }
        Ok(())
    }

    /// Takes in the atlases' new regions, and says whether the page still suits the contents.
    pub fn refresh(&mut self, context: &Context, contents: &Contents<'_>) -> Result<bool, Error> {
        let is_same = self.material_version == contents.inputs.setup.material.version()
            && self.artworks == contents.artworks
            && self.sheets.iter().eq(contents.inputs.sheets_read())
            && self.features == contents.features()?;
        if !is_same {
            return Ok(false);
        }
        let room = self
            .table
            .as_ref()
            .map_or(usize::MAX, SharedTable::capacity);
        for frames in &mut self.frames {
            if !frames.catch_up(context)? || frames.known > room {
                return Ok(false);
            }
        }
        self.write_new_regions(context);
        Ok(true)
    }

    pub fn is_extended(&self) -> bool {
        self.features.is_some()
    }

    fn write_new_regions(&mut self, context: &Context) {
        if let Some(table) = &self.table {
            for (frames, layer) in self.frames.iter_mut().zip(0..) {
                frames.write_new_regions(context, table, layer);
            }
        }
    }

    fn bind(
        &self,
        context: &Context,
        contents: &Contents<'_>,
        uniforms: UniformBindings<'_>,
        phase: Option<Phase>,
    ) -> Result<Draw, Error> {
        let Inputs { setup, shader, .. } = *contents.inputs;
        let material = &setup.material;
        let effect = material.effect();
        let slot_count = self
            .features
            .map_or(1, |_| contents.inputs.atlases_per_page());
        let stride = self.frames.len() / self.artworks.len();
        let mut readings = Vec::new();
        let mut slots = Vec::new();
        let mut first = 0;
        for input in shader.inputs.iter() {
            if !extended::is_by_frame(input, &effect.textures) {
                readings.push(match input.source {
                    Source::Sheet(_) => self.sheet_reading(context, contents.inputs, input)?,
                    _ => material.reading(context, input)?,
                });
                continue;
            }
            let own = self.frames[first..]
                .iter()
                .step_by(stride)
                .map(|frames| &frames.reading);
            readings.push(Reading {
                flags: joint_flags(own.clone().map(|reading| reading.flags)),
                ..self.frames[first].reading.clone()
            });
            let blanks = std::iter::repeat_with(|| Reading::blank(context, Dimension::D2));
            let bindings = (1..slot_count as u32).map(|slot| extended::binding(input, slot));
            slots.extend(bindings.zip(own.skip(1).cloned().chain(blanks)));
            first += 1;
        }
        let mut flags = OutputFlags::empty();
        flags.set(OutputFlags::TRIM, self.trims);
        flags.set(OutputFlags::RANKED, phase.is_some());
        flags.set(OutputFlags::SOLID, phase == Some(Phase::Solid));
        let is_cut_out = self.is_nearest() && self.frames.iter().all(|it| it.texture.is_cut_out());
        flags.set(
            OutputFlags::SOFT_ONLY,
            phase == Some(Phase::Visible) && is_cut_out,
        );
        let regions = RegionBindings {
            table: self
                .table
                .as_ref()
                .map_or(&self.frames[0].state.table, |table| &table.view),
            features: self.features,
            slots: &slots,
        };
        let descriptor = DrawDescriptor {
            shader,
            target: phase.map_or_else(|| context.target().clone(), |it| it.target(context)),
            blend: match phase {
                Some(Phase::Solid) => Blend::Replace,
                _ => contents.inputs.blend,
            },
            flags,
            uniforms,
            readings,
            regions: Some(regions),
        };
        material.bind(context, descriptor)
    }

    fn is_nearest(&self) -> bool {
        let mut readings = self.frames.iter().map(|frames| &frames.reading);
        readings.all(|reading| reading.flags.contains(InputFlags::NEAREST))
    }

    /// A sheet that no sprite has needed yet is read in the same way, so one pipeline serves both.
    fn sheet_reading(
        &self,
        context: &Context,
        inputs: &Inputs<'_>,
        input: &Input,
    ) -> Result<Reading, Error> {
        let blank = context.blank(input.dimension);
        let options = TextureOptions {
            filter: if self.is_nearest() {
                Filter::Nearest
            } else {
                Filter::Linear
            },
            color_space: ColorSpace::Linear,
            ..TextureOptions::default()
        };
        let sheet = inputs.sheet(input).unwrap_or(blank.texture());
        Reading::new(context, sheet, options, input)
    }
}

/// The override of an input whose slots have these flags.
fn joint_flags(slots: impl Iterator<Item = InputFlags> + Clone) -> InputFlags {
    let shared = slots
        .clone()
        .fold(InputFlags::all(), InputFlags::intersection);
    let differing = slots.collect::<InputFlags>() - shared;
    shared | InputFlags::from_bits_retain(differing.bits() << extended::DIFFERING_SHIFT)
}
