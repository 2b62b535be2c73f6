//! Draws an effect and reads the picture back.

use spritefx::compiler::{Compiled, Options, ShaderSource, compile};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Blend, Context, Frame, FullscreenPass, Region, Sprite, SpriteBatch, Texture, TextureOptions,
    Values,
};
use std::sync::LazyLock;
use wgpu::util::DeviceExt;

pub const PLAIN: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const CLEAR: [u8; 4] = [0; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const COPY: &str = "O = texture(iChannel0, U / iResolution.xy);";

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
pub static WEBGL2: LazyLock<Gpu> = LazyLock::new(|| Gpu::webgl2().unwrap());

pub fn context() -> Context {
    GPU.context(PLAIN)
}

/// A shader from the body of `mainImage(out vec4 O, vec2 U)`, after any lines of declarations.
pub fn shader(text: &str) -> String {
    let (head, body) = text.rsplit_once('\n').unwrap_or(("", text));
    format!("{head}\nvoid mainImage(out vec4 O, vec2 U) {{ {body} }}")
}

/// Each stage is an effect of the library, a whole shader, or what [`shader`] takes.
pub fn effect_with(stages: &[&str], options: &Options) -> Compiled {
    let source = |&text: &&str| match text {
        _ if !text.contains([' ', '{']) => ShaderSource::file(text),
        _ if text.contains("void main") || text.contains("transition(") => {
            ShaderSource::text("test", text)
        }
        _ => ShaderSource::text("test", shader(text)),
    };
    compile(&stages.iter().map(source).collect::<Vec<_>>(), options)
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn effect(stages: &[&str]) -> Compiled {
    effect_with(stages, &Options::default())
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn from_fn(size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        Self {
            size,
            pixels: (0..size[0] * size[1])
                .map(|index| pixel(index % size[0], index / size[0]))
                .collect(),
        }
    }

    pub fn png(bytes: &[u8]) -> Self {
        let image = image::load_from_memory(bytes).unwrap().into_rgba8();
        Self {
            size: image.dimensions().into(),
            pixels: image.as_chunks().0.to_vec(),
        }
    }

    pub fn wizard() -> Self {
        Self::png(spritefx_effects::WIZARD_PNG)
    }

    /// Red and green on top; blue and white below.
    pub fn corners() -> Self {
        Self {
            size: [2, 2],
            pixels: vec![RED, GREEN, BLUE, WHITE],
        }
    }

    pub fn read(canvas: &Canvas, encoder: wgpu::CommandEncoder) -> Self {
        Self {
            size: [canvas.texture().width(), canvas.texture().height()],
            pixels: canvas.read(encoder).unwrap().as_chunks().0.to_vec(),
        }
    }

    /// As [`Self::read`], but rounds a canvas of half floats to 8 bits.
    pub fn read_rounded(canvas: &Canvas, encoder: wgpu::CommandEncoder) -> Self {
        let mut picture = Self::read(canvas, encoder);
        if canvas.texture().format() == wgpu::TextureFormat::Rgba16Float {
            let halves = picture.pixels.as_flattened().as_chunks().0.iter();
            let round = |&bytes| (half::f16::from_le_bytes(bytes).to_f32() * 255.0).round() as u8;
            picture.pixels = halves.map(round).collect::<Vec<_>>().as_chunks().0.to_vec();
        }
        picture
    }

    /// From the top left.
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    pub fn texture(&self, context: &Context, options: impl Into<TextureOptions>) -> Texture {
        Texture::from_rgba(context, self.size, self.pixels.as_flattened(), options).unwrap()
    }

    /// As a texture of the program's own.
    pub fn upload(&self, context: &Context) -> wgpu::Texture {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: self.size[0],
                height: self.size[1],
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: PLAIN,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texels = self.pixels.as_flattened();
        let device = context.device();
        device.create_texture_with_data(context.queue(), &descriptor, Default::default(), texels)
    }

    /// The pixels that differ by more than `tolerance`. The colour of a clear pixel does not count.
    pub fn differences(&self, other: &Self, tolerance: u8) -> usize {
        assert_eq!(self.size, other.size);
        self.pixels
            .iter()
            .zip(&other.pixels)
            .filter(|&(&a, &b)| !is_near(a, b, tolerance) && a[3].max(b[3]) > 0)
            .count()
    }
}

pub fn is_near(a: [u8; 4], b: [u8; 4], tolerance: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

#[track_caller]
pub fn assert_near(actual: [u8; 4], expected: [u8; 4]) {
    assert!(
        is_near(actual, expected, 2),
        "{actual:?} is not {expected:?}"
    );
}

/// Draws a picture on black: `prepare` records the uploads, and `render` the draws.
pub fn paint<T>(
    context: &Context,
    size: [u32; 2],
    painter: &mut T,
    prepare: impl FnOnce(&mut T, &mut wgpu::CommandEncoder, &Frame),
    render: impl FnOnce(&T, &mut wgpu::RenderPass<'_>),
) -> Picture {
    let canvas = Canvas::new(context, size).unwrap();
    let mut encoder = canvas.encoder();
    prepare(painter, &mut encoder, &Frame::at(size, 0.7));
    render(painter, &mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    Picture::read(&canvas, encoder)
}

/// One draw, with its settings open to change.
pub struct Shot {
    pub context: Context,
    pub compiled: Compiled,
    pub values: Values,
    pub frame: Frame,
    pub blend: Blend,
    /// Whether sprites have pixel snap.
    pub snaps: bool,
    pub clear: wgpu::Color,
    pub textures: Vec<(u32, Texture)>,
}

impl Shot {
    pub fn new(compiled: Compiled, size: [u32; 2]) -> Self {
        let values = Values::new(&compiled.effect);
        let frame = Frame::at(size, 0.7);
        let context = context();
        let palette = || {
            Picture::png(spritefx_effects::PALETTE_PNG).texture(&context, spritefx::Filter::Nearest)
        };
        let named = compiled
            .effect
            .textures
            .iter()
            .zip(0..)
            .filter(|(slot, _)| slot.name.ends_with("palette"));
        let textures = named.map(|(_, index)| (index, palette())).collect();
        Self {
            context,
            compiled,
            values,
            frame,
            blend: Blend::Replace,
            snaps: false,
            clear: wgpu::Color::TRANSPARENT,
            textures,
        }
    }

    pub fn of(text: &str, size: [u32; 2]) -> Self {
        Self::new(effect(&[text]), size)
    }

    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.values.set(name, value).unwrap();
        self
    }

    pub fn with(
        mut self,
        slot: u32,
        picture: &Picture,
        options: impl Into<TextureOptions>,
    ) -> Self {
        self.textures
            .push((slot, picture.texture(&self.context, options)));
        self
    }

    /// The picture after `frames` frames.
    pub fn run(&self, frames: u32) -> Picture {
        let canvas = Canvas::new(&self.context, self.frame.size).unwrap();
        let mut frame = self.frame;
        let mut pass = FullscreenPass::from_effect(&self.context, self.compiled.effect.clone());
        let mut encoder = canvas.encoder();
        pass.set_blend(self.blend);
        self.textures
            .iter()
            .for_each(|(slot, texture)| pass.set_texture_at(*slot, texture).unwrap());
        for _ in 0..frames {
            pass.prepare_values(&mut encoder, &frame, &self.values)
                .unwrap();
            frame.advance(1.0 / 60.0);
        }
        pass.render(&mut canvas.begin(&mut encoder, self.clear));
        Picture::read(&canvas, encoder)
    }

    pub fn fullscreen(&self) -> Picture {
        self.run(1)
    }

    pub fn sprites(&self, atlas: &Texture, sprites: &[Sprite]) -> Picture {
        let (canvas, encoder) = self.record_sprites(atlas, sprites);
        Picture::read(&canvas, encoder)
    }

    pub fn record_sprites(
        &self,
        atlas: &Texture,
        sprites: &[Sprite],
    ) -> (Canvas, wgpu::CommandEncoder) {
        let canvas = Canvas::new(&self.context, self.frame.size).unwrap();
        let mut batch =
            SpriteBatch::from_effect(&self.context, atlas, self.compiled.effect.clone()).unwrap();
        let mut encoder = canvas.encoder();
        batch.set_blend(self.blend);
        batch.set_pixel_snap(self.snaps);
        for (slot, texture) in self.textures.iter().filter(|(slot, _)| *slot > 0) {
            batch.set_texture_at(*slot, texture).unwrap();
        }
        batch
            .prepare_values(
                &mut encoder,
                &self.frame,
                &sprites
                    .iter()
                    .map(|&sprite| (sprite, &self.values))
                    .collect::<Vec<_>>(),
            )
            .unwrap();
        batch.render(&mut canvas.begin(&mut encoder, self.clear));
        (canvas, encoder)
    }

    pub fn centered(&self, region: Region) -> Sprite {
        Sprite::new(region, self.frame.size.map(|side| side as f32 / 2.0))
    }

    /// A whole picture as one sprite in the middle.
    pub fn sprite(
        &self,
        picture: &Picture,
        options: impl Into<TextureOptions>,
        place: impl Fn(Sprite) -> Sprite,
    ) -> Picture {
        let atlas = picture.texture(&self.context, options);
        self.sprites(&atlas, &[place(self.centered(atlas.whole()))])
    }
}
