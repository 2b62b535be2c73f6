//! Bevy's images as the runtime's textures.
//!
//! Ordinary art is uploaded again, as only then can the runtime skip its clear parts and keep its
//! blurs and distances from frame to frame. Any other image is read where Bevy has it.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::platform::collections::hash_map::Entry;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureId, TextureUsages};
use bevy::render::texture::GpuImage;
use spritefx::{ColorSpace, Context, Error, Filter, Region, Slices, Texture, TextureOptions, Wrap};

/// A texture keeps every region that it has given. It starts again once it has this many, as it
/// will if a `rect` moves for long enough.
const MAX_REGIONS: usize = 1 << 16;

/// What an image is used as. It matters only for a format that does not say what its numbers mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A sprite's image, whose numbers Bevy shows as linear light.
    Picture,
    /// Any other texture of an effect, whose numbers may be normals or indices.
    Data,
}

/// Where images are.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub assets: &'a Assets<Image>,
    pub gpu: &'a RenderAssets<GpuImage>,
}

/// One image.
pub struct Art {
    /// No other has had this number.
    pub serial: u64,
    pub texture: Texture,
    pub size: UVec2,
    options: TextureOptions,
    /// Bevy's texture, if that is what is read.
    wrapped: Option<TextureId>,
    /// Several times faster than asking the texture again.
    regions: HashMap<URect, Region>,
    sliced: HashSet<Region>,
}

impl Art {
    pub fn region(&mut self, rect: URect, slices: Option<Slices>) -> Result<Region, Error> {
        let frame = match self.regions.entry(rect) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let [x, y] = rect.min.into();
                *place.insert(self.texture.region(x, y, rect.width(), rect.height())?)
            }
        };
        let Some(slices) = slices else {
            return Ok(frame);
        };
        let region = self.texture.sliced_region(frame, slices)?;
        self.sliced.insert(region);
        Ok(region)
    }
}

pub struct Images {
    context: Context,
    default_sampler: ImageSamplerDescriptor,
    all: HashMap<(AssetId<Image>, Role), Art>,
    next_serial: u64,
}

impl Images {
    pub fn new(context: &Context, default_sampler: ImageSamplerDescriptor) -> Self {
        Self {
            context: context.clone(),
            default_sampler,
            all: HashMap::default(),
            next_serial: 0,
        }
    }

    /// `None` is an image that has not loaded.
    pub fn get(
        &mut self,
        id: AssetId<Image>,
        role: Role,
        sources: Sources,
    ) -> Result<Option<&mut Art>, Error> {
        let place = match self.all.entry((id, role)) {
            Entry::Occupied(known) => return Ok(Some(known.into_mut())),
            Entry::Vacant(place) => place,
        };
        let Some(image) = sources.assets.get(id) else {
            return Ok(None);
        };
        let context = &self.context;
        let options = options(image, role, &self.default_sampler);
        let (texture, wrapped) = match (ordinary_texels(image), sources.gpu.get(id)) {
            (Some(rgba), _) => {
                let size = image.size().into();
                (Texture::from_rgba(context, size, rgba, options)?, None)
            }
            (None, Some(GpuImage { texture, .. })) => {
                let wrapper = Texture::from_wgpu(context, texture, options)?;
                (wrapper, Some(texture.id()))
            }
            (None, None) => return Ok(None),
        };
        self.next_serial += 1;
        Ok(Some(place.insert(Art {
            serial: self.next_serial,
            size: texture.size().into(),
            texture,
            options,
            wrapped,
            regions: HashMap::default(),
            sliced: HashSet::default(),
        })))
    }

    /// The textures that an entity gives its effect, each with its slot. `None` means that one has
    /// not loaded.
    pub fn get_all(
        &mut self,
        slots: &[u32],
        handles: &[Option<Handle<Image>>],
        sources: Sources,
    ) -> Result<Option<Vec<(u32, Texture)>>, Error> {
        let mut textures = Vec::new();
        for (&slot, handle) in slots.iter().zip(handles) {
            let Some(handle) = handle else { continue };
            let Some(art) = self.get(handle.id(), Role::Data, sources)? else {
                return Ok(None);
            };
            textures.push((slot, art.texture.clone()));
        }
        Ok(Some(textures))
    }

    /// Follows an image that has changed. What cannot be changed in place is made again on demand.
    pub fn update(&mut self, id: AssetId<Image>, sources: Sources) {
        for role in [Role::Picture, Role::Data] {
            let Some(art) = self.all.get(&(id, role)) else {
                continue;
            };
            let follow = |image: &Image| {
                art.options == options(image, role, &self.default_sampler)
                    && ordinary_texels(image).map_or(art.wrapped.is_some(), |rgba| {
                        let size = image.size().into();
                        art.texture.replace(&self.context, size, rgba).is_ok()
                    })
            };
            if !sources.assets.get(id).is_some_and(follow) {
                self.all.remove(&(id, role));
            }
        }
    }

    /// Lets go of images that are gone, and of textures that Bevy has replaced.
    pub fn sweep(&mut self, sources: Sources) {
        self.all.retain(|&(id, _), art| {
            let current = || sources.gpu.get(id).map(|image| image.texture.id());
            sources.assets.contains(id)
                && (art.wrapped.is_none() || art.wrapped == current())
                && art.regions.len() + art.sliced.len() < MAX_REGIONS
        });
    }
}

/// The bytes of a flat sRGB image that stays in the main world, and that the GPU does not draw to.
fn ordinary_texels(image: &Image) -> Option<&[u8]> {
    let descriptor = &image.texture_descriptor;
    let written = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
    let is_ordinary = descriptor.format == TextureFormat::Rgba8UnormSrgb
        && descriptor.dimension == TextureDimension::D2
        && descriptor.size.depth_or_array_layers == 1
        && descriptor.mip_level_count == 1
        && !descriptor.usage.intersects(written)
        && image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD);
    image.data.as_deref().filter(|_| is_ordinary)
}

fn options(image: &Image, role: Role, default: &ImageSamplerDescriptor) -> TextureOptions {
    let sampler = match &image.sampler {
        ImageSampler::Default => default,
        ImageSampler::Descriptor(own) => own,
    };
    let stored = &image.texture_descriptor;
    // One texel, as in `Sprite::from_color`, has nothing to blend with.
    let filter = if sampler.mag_filter == ImageFilterMode::Nearest || image.size() == UVec2::ONE {
        Filter::Nearest
    } else if stored.mip_level_count > 1 {
        Filter::Mipmap
    } else {
        Filter::Linear
    };
    let wrap = match sampler.address_mode_u {
        ImageAddressMode::Repeat => Wrap::Repeat,
        _ => Wrap::Clamp,
    };
    let view = image.texture_view_descriptor.as_ref();
    let viewed = view.and_then(|view| view.format).unwrap_or(stored.format);
    let color_space = match role {
        Role::Picture if !viewed.is_srgb() => ColorSpace::Linear,
        _ => ColorSpace::FromFormat,
    };
    TextureOptions {
        wrap,
        color_space,
        ..filter.into()
    }
}
