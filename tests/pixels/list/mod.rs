//! A list draws any mixture in order, and both lists and batches serve several cameras.

mod cameras;
mod padding;
mod scenes;

use crate::batch::{Paint, PaintParams, Row, letters};
use crate::rig::*;
use spritefx::effects::{Flash, FlashParams, Palette, PaletteParams, PaletteTexture};
use spritefx::headless::Gpu;
use spritefx::{Blend, Error, Filter, SpriteList, SpriteMaterial, Values};

/// A row of pixels, with a list and materials to fill it.
pub struct Strip {
    pub row: Row,
    pub list: SpriteList,
    paint: SpriteMaterial<Paint>,
    flash: SpriteMaterial<Flash>,
}

impl Strip {
    pub fn new(gpu: &Gpu, width: u32) -> Self {
        let row = Row::new(gpu, PLAIN, width);
        Self {
            list: SpriteList::new(&gpu.context(PLAIN)),
            paint: SpriteMaterial::new(&row.atlas),
            flash: SpriteMaterial::new(&row.atlas),
            row,
        }
    }

    fn paint(&mut self, x: usize, color: [u8; 4]) {
        let (sprite, params) = self.row.dot(x, color);
        self.list.push(&self.paint, sprite, &params).unwrap();
    }

    fn flash(&mut self, material: &SpriteMaterial<Flash>, x: usize, color: [u8; 4]) {
        let (sprite, paint) = self.row.dot(x, color);
        let params = FlashParams::DEFAULT
            .with_amount(1.0)
            .with_color(paint.color());
        self.list.push(material, sprite, &params).unwrap();
    }

    fn try_show(&mut self) -> (Result<(), Error>, Picture) {
        let mut encoder = self.row.canvas.encoder();
        let result = self.list.prepare(&mut encoder, &self.row.frame);
        (result, self.render(encoder))
    }

    fn render(&self, mut encoder: wgpu::CommandEncoder) -> Picture {
        let canvas = &self.row.canvas;
        self.list
            .render(&mut canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT));
        Picture::read(canvas, encoder)
    }

    /// The picture and the number of draws.
    fn show(&mut self) -> (String, usize) {
        let (result, picture) = self.try_show();
        result.unwrap();
        (letters(&picture), self.list.draw_count())
    }
}

#[test]
fn neighbours_of_equal_materials_share_a_draw() {
    let mut strip = Strip::new(&WEBGL2, 4);
    assert_eq!(strip.show(), ("....".into(), 0));
    strip.paint(0, RED);
    strip.paint(1, RED);
    // Made apart, and by way of other settings.
    strip.paint = SpriteMaterial::new(&strip.row.atlas);
    strip.paint.set_blend(Blend::Additive);
    strip.paint.set_blend(Blend::Alpha);
    strip.paint(1, GREEN);
    assert_eq!(strip.show(), ("rg..".into(), 1));

    strip.paint.set_blend(Blend::Additive);
    strip.paint(0, [0, 255, 255, 255]);
    assert_eq!(strip.show(), ("wg..".into(), 2));
    assert_eq!(strip.list.len(), 4);
    strip.list.clear();
    assert_eq!(letters(&strip.render(strip.row.canvas.encoder())), "wg..");
    assert_eq!(strip.show(), ("....".into(), 0));
}

#[test]
fn a_sprite_joins_an_earlier_draw_unless_it_overlaps_one_between() {
    let mut strip = Strip::new(&WEBGL2, 13);
    let first = strip.flash.clone();
    let mut second = first.clone();
    second.set_blend(Blend::Replace);
    for x in [0, 6] {
        strip.flash(&first, x, RED);
        strip.flash(&second, x + 3, GREEN);
    }
    assert_eq!(strip.show(), ("r..g..r..g...".into(), 2));
    strip.flash(&first, 3, BLUE);
    strip.flash(&second, 12, WHITE);
    assert_eq!(strip.show(), ("r..b..r..g..w".into(), 3));
    strip.list.set_reordering(false);
    assert_eq!(strip.show(), ("r..b..r..g..w".into(), 6));
}

#[test]
fn each_sprite_has_its_own_shared_parameters() {
    let mut strip = Strip::new(&WEBGL2, 3);
    for gains in [[1.0, 1.0, 0.5], [0.25, 0.5, 0.5]] {
        strip.list.clear();
        for (x, gain) in gains.into_iter().enumerate() {
            let (sprite, params) = strip.row.dot(x, RED);
            let params = params.with_gain(gain);
            strip.list.push(&strip.paint, sprite, &params).unwrap();
        }
        let (_, picture) = strip.try_show();
        for (&pixel, gain) in picture.pixels.iter().zip(gains) {
            assert_near(pixel, [(gain * 255.0) as u8, 0, 0, 255]);
        }
        assert_eq!(strip.list.draw_count(), 2);
    }
}

#[test]
fn a_list_outlives_a_dropped_encoder_and_is_prepared_twice_in_one() {
    let mut strip = Strip::new(&WEBGL2, 2);
    strip.paint(0, RED);
    let mut dropped = strip.row.canvas.encoder();
    strip.list.prepare(&mut dropped, &strip.row.frame).unwrap();
    drop(dropped);
    assert_eq!(letters(&strip.render(strip.row.canvas.encoder())), "r.");

    let other = Row::new(&WEBGL2, PLAIN, 2).canvas;
    let mut encoder = other.encoder();
    strip.list.prepare(&mut encoder, &strip.row.frame).unwrap();
    strip
        .list
        .render(&mut other.begin(&mut encoder, wgpu::Color::TRANSPARENT));
    strip.list.clear();
    strip.paint(1, BLUE);
    strip.list.prepare(&mut encoder, &strip.row.frame).unwrap();
    assert_eq!(letters(&strip.render(encoder)), ".b");
    assert_eq!(letters(&Picture::read(&other, other.encoder())), "r.");
}

#[test]
fn misuse_is_an_error_and_the_other_sprites_are_drawn() {
    let mut strip = Strip::new(&WEBGL2, 3);
    let atlas = strip.row.atlas.clone();
    let (sprite, params) = strip.row.dot(1, GREEN);
    strip.paint(0, RED);

    let other = Picture::corners().texture(&WEBGL2.context(PLAIN), Filter::Nearest);
    let foreign = sprite.with_region(other.whole());
    let pushed = strip.list.push(&strip.paint, foreign, &params);
    assert_eq!(pushed, Err(Error::ForeignRegion));
    assert_eq!(
        strip.paint.set_texture_at(9, &other),
        Err(Error::NoSuchTexture(9))
    );

    let compile = |name| effect(&[&format!("uniform float {name};\nO = vec4({name});")]).effect;
    let modded = SpriteMaterial::from_effect(&atlas, compile("heat")).unwrap();
    let same_size = Values::new(&compile("cold"));
    let pushed = strip.list.push_values(&modded, sprite, &same_size);
    assert!(matches!(pushed, Err(Error::LayoutChanged(_))));
    let too_large = effect(&["uniform vec4 a[13];\nO = a[int(U.x)];"]).effect;
    let too_large = SpriteMaterial::from_effect(&atlas, too_large);
    assert!(matches!(too_large, Err(Error::NotForSprites(_))));

    let mut palette = SpriteMaterial::<Palette>::new(&atlas);
    strip
        .list
        .push(&palette, sprite, &PaletteParams::DEFAULT)
        .unwrap();
    strip.paint(2, BLUE);
    let (result, picture) = strip.try_show();
    assert_eq!(result, Err(Error::MissingTexture("palette".into())));
    assert_eq!(letters(&picture), "r.b");

    strip.list.clear();
    palette.set_texture(PaletteTexture::Palette, &atlas);
    strip
        .list
        .push(&palette, sprite, &PaletteParams::DEFAULT)
        .unwrap();
    assert_eq!(strip.show(), (".w.".into(), 1));
}

#[test]
fn numbers_that_are_not_finite_and_empty_viewports_do_not_panic() {
    let mut strip = Strip::new(&WEBGL2, 2);
    let (dot, params) = strip.row.dot(0, RED);
    for bad in [f32::NAN, f32::INFINITY, f32::MAX, -1e30, 0.0] {
        for sprite in [
            dot.with_position([bad, 0.0]),
            dot.with_size([bad, bad]),
            dot.with_rotation(bad),
        ] {
            strip.list.push(&strip.paint, sprite, &params).unwrap();
            strip
                .list
                .push(&strip.flash, sprite, &FlashParams::DEFAULT)
                .unwrap();
        }
    }
    strip.paint(0, GREEN);
    strip.paint(1, BLUE);
    for size in [[0, 0], [u32::MAX, 1], [u32::MAX; 2]] {
        strip.row.frame.size = size;
        assert_eq!(strip.try_show().0, Ok(()));
    }
    strip.row.frame.size = [2, 1];
    assert_eq!(strip.show().0, "gb");
}

#[test]
fn a_list_fills_the_largest_buffer_and_refuses_more() {
    const BYTES: usize = 1 << 20;
    let limits = wgpu::Limits {
        max_buffer_size: BYTES as u64,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let gpu = Gpu::open(|_| (limits, wgpu::Features::empty())).unwrap();
    let mut strip = Strip::new(&gpu, 2);
    // Ten words of its own, a colour and an alpha.
    let limit = BYTES / size_of::<[u32; 14]>();
    for _ in 1..limit {
        strip.paint(0, RED);
    }
    strip.paint(1, GREEN);
    let (sprite, _) = strip.row.dot(1, RED);
    let pushed = strip.list.push(&strip.paint, sprite, &PaintParams::DEFAULT);
    assert_eq!(pushed, Err(Error::TooManySprites { limit }));
    assert_eq!(strip.show(), ("rg".into(), 1));
}
