//! Layers: drawn as sprites, read as channels, and copied while drawing goes on.

use crate::rig::{BLUE, CLEAR, COPY, GREEN, PLAIN, Picture, RED, WEBGL2, WHITE, effect, is_near};
use spritefx::headless::Canvas;
use spritefx::{
    Blend, ColorSpace, Context, Dynamic, Error, Filter, Frame, FullscreenPass, Layer, Sprite,
    SpriteBatch, SpriteList, SpriteMaterial, Target, Texture, Values,
};
use wgpu::TextureFormat::{Depth24PlusStencil8, Rgba8UnormSrgb, Rgba16Float};
use wgpu::{Color, CommandEncoder};

const SIZE: [u32; 2] = [16, 12];
const MIDDLE: [f32; 2] = [8.0, 6.0];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn targets() -> [Target; 5] {
    let gamma_floats = Target {
        color_space: ColorSpace::Gamma,
        ..Rgba16Float.into()
    };
    let with_all = Target::from(Rgba8UnormSrgb)
        .with_samples(4)
        .with_depth(Depth24PlusStencil8);
    [
        PLAIN.into(),
        Rgba8UnormSrgb.into(),
        Rgba16Float.into(),
        gamma_floats,
        with_all,
    ]
}

fn encoder(context: &Context) -> CommandEncoder {
    context.device().create_command_encoder(&Default::default())
}

/// A batch of an effect at its default values.
struct Batch {
    batch: SpriteBatch<Dynamic>,
    values: Values,
}

impl Batch {
    fn new(context: &Context, atlas: &Texture, shader: &str) -> Self {
        let effect = effect(&[shader]).effect;
        Self {
            values: Values::new(&effect),
            batch: SpriteBatch::from_effect(context, atlas, effect).unwrap(),
        }
    }

    fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        size: [u32; 2],
        sprites: &[Sprite],
    ) -> &SpriteBatch<Dynamic> {
        let sprites: Vec<_> = sprites.iter().map(|&it| (it, &self.values)).collect();
        let frame = Frame::new(size);
        self.batch
            .prepare_values(encoder, &frame, &sprites)
            .unwrap();
        &self.batch
    }
}

/// Draws a picture at the layer's top left, on clear.
fn paint(context: &Context, layer: &mut Layer, encoder: &mut CommandEncoder, picture: &Picture) {
    let art = picture.texture(context, Filter::Nearest);
    let sprite = Sprite::new(art.whole(), [0.0; 2]).with_pivot([0.0; 2]);
    let mut batch = Batch::new(context, &art, COPY);
    let batch = batch.prepare(encoder, picture.size, &[sprite]);
    let pass = layer.begin(encoder, picture.size, Color::TRANSPARENT);
    batch.render(&mut pass.unwrap());
}

/// Shows a texture through a full-screen effect, in 8 bits with straight alpha.
struct Viewer {
    context: Context,
    pass: FullscreenPass<Dynamic>,
    values: Values,
}

impl Viewer {
    fn new(context: &Context, texture: &Texture, shader: &str) -> Self {
        let context = context.with_target(PLAIN);
        let effect = effect(&[shader]).effect;
        let values = Values::new(&effect);
        let mut pass = FullscreenPass::from_effect(&context, effect);
        pass.set_blend(Blend::Replace);
        pass.set_texture_at(0, texture).unwrap();
        Self {
            context,
            pass,
            values,
        }
    }

    fn show(&mut self, mut encoder: CommandEncoder, size: [u32; 2]) -> Picture {
        let canvas = Canvas::new(&self.context, size).unwrap();
        let pass = &mut self.pass;
        pass.prepare_values(&mut encoder, &Frame::new(size), &self.values)
            .unwrap();
        pass.render(&mut canvas.begin(&mut encoder, Color::TRANSPARENT));
        Picture::read(&canvas, encoder)
    }
}

/// Draws sprites in 8 bits with straight alpha.
fn show(batch: &mut Batch, mut encoder: CommandEncoder, size: [u32; 2], sprite: Sprite) -> Picture {
    let canvas = Canvas::new(&WEBGL2.context(PLAIN), size).unwrap();
    batch.batch.set_blend(Blend::Replace);
    let batch = batch.prepare(&mut encoder, size, &[sprite]);
    batch.render(&mut canvas.begin(&mut encoder, Color::TRANSPARENT));
    Picture::read(&canvas, encoder)
}

/// Colours at every alpha from a quarter up, within a clear border.
fn stained_glass([width, height]: [u32; 2]) -> Picture {
    Picture::from_fn([width, height], |x, y| {
        if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
            return CLEAR;
        }
        let alpha = 64 + 191 * x / (width - 2);
        [(255 * y / height) as u8, 200, (37 * x) as u8, alpha as u8]
    })
}

#[test]
fn a_layer_gives_back_translucent_art_on_every_target() {
    let art = stained_glass(SIZE);
    for target in targets() {
        let context = WEBGL2.context(target.clone());
        let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &art);
        let as_channel = Viewer::new(&context, layer.texture(), COPY).show(commands, SIZE);
        let mut batch = Batch::new(&context.with_target(PLAIN), layer.texture(), COPY);
        let as_sprite = show(&mut batch, encoder(&context), SIZE, layer.sprite(MIDDLE));
        assert_eq!(as_channel.differences(&art, 4), 0, "{target:?}");
        assert_eq!(as_sprite.differences(&art, 4), 0, "{target:?}");
    }
}

#[test]
fn a_filtered_layer_has_no_dark_fringe() {
    const ORANGE: [u8; 4] = [255, 160, 40, 255];
    let dot = Picture::from_fn([3, 3], |x, y| if [x, y] == [1, 1] { ORANGE } else { CLEAR });
    for target in targets() {
        let context = WEBGL2.context(target.clone());
        let mut layer = Layer::new(&context, Filter::Linear).unwrap();
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &dot);
        let as_channel = Viewer::new(&context, layer.texture(), COPY).show(commands, [24, 24]);
        let mut batch = Batch::new(&context.with_target(PLAIN), layer.texture(), COPY);
        let as_sprite = show(
            &mut batch,
            encoder(&context),
            [24; 2],
            layer.fitted([24; 2]),
        );
        for picture in [as_channel, as_sprite] {
            let is_edge = |pixel: &&[u8; 4]| (64..192).contains(&pixel[3]);
            let edge: Vec<_> = picture.pixels.iter().filter(is_edge).collect();
            assert!(edge.len() > 40);
            for &[red, green, blue, _] in edge {
                let color = [red, green, blue, 255];
                assert!(is_near(color, ORANGE, 4), "{color:?} on {target:?}");
            }
        }
    }
}

#[test]
fn a_translucent_clear_colour_keeps_its_hue() {
    let context = WEBGL2.context(PLAIN);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let mut commands = encoder(&context);
    let haze = Color {
        r: 0.4,
        g: 0.8,
        b: 0.0,
        a: 0.5,
    };
    layer.begin(&mut commands, SIZE, haze).unwrap();
    let picture = Viewer::new(&context, layer.texture(), COPY).show(commands, SIZE);
    assert!(is_near(picture.at(3, 3), [102, 204, 0, 128], 2));
}

#[test]
fn a_float_layer_keeps_what_is_brighter_than_white() {
    let context = WEBGL2.context(Rgba16Float);
    let mut layer = Layer::new(&context, Filter::Linear).unwrap();
    let art = Picture::corners().texture(&context, Filter::Nearest);
    let mut lamp = Batch::new(&context, &art, "O = vec4(4.0, 2.0, 1.0, 1.0);");
    let mut commands = encoder(&context);
    let sprite = Sprite::new(art.whole(), MIDDLE).with_scale(4.0);
    let lamp = lamp.prepare(&mut commands, SIZE, &[sprite]);
    lamp.render(&mut layer.begin(&mut commands, SIZE, Color::BLACK).unwrap());
    let dim = "O = texture(iChannel0, U / iResolution.xy) * vec4(0.2, 0.2, 0.2, 1.0);";
    let picture = Viewer::new(&context, layer.texture(), dim).show(commands, SIZE);
    assert!(is_near(picture.at(8, 6), [204, 102, 51, 255], 1));
}

#[test]
fn several_sprites_take_one_outline() {
    let context = WEBGL2.context(PLAIN);
    let square = |color| Picture::from_fn([4, 4], move |_, _| color);
    let art = square(WHITE).texture(&context, Filter::Nearest);
    let parts = [
        Sprite::new(art.whole(), [6.0, 5.0]).with_tint([1.0, 0.0, 0.0, 1.0]),
        Sprite::new(art.whole(), [9.0, 7.0]).with_tint([0.0, 0.0, 1.0, 1.0]),
    ];
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let mut outlined = Batch::new(&context, layer.texture(), "outline");
    let mut body = Batch::new(&context, &art, COPY);
    // What is known of one frame's shape must not outlive it.
    for count in [1, 2] {
        let mut commands = encoder(&context);
        let body = body.prepare(&mut commands, SIZE, &parts[..count]);
        body.render(
            &mut layer
                .begin(&mut commands, SIZE, Color::TRANSPARENT)
                .unwrap(),
        );
        let group = show(&mut outlined, commands, SIZE, layer.sprite(MIDDLE));

        let flattened = Picture::from_fn(SIZE, |x, y| match (x, y) {
            _ if count == 2 && (7..11).contains(&x) && (5..9).contains(&y) => BLUE,
            (4..=7, 3..=6) => RED,
            _ => CLEAR,
        });
        let loose = flattened.texture(&context, Filter::Nearest);
        let sprite = Sprite::new(loose.whole(), MIDDLE);
        let mut batch = Batch::new(&context, &loose, "outline");
        let expected = show(&mut batch, encoder(&context), SIZE, sprite);
        assert_ne!(expected.differences(&flattened, 0), 0);
        assert_eq!(group.differences(&expected, 0), 0);
    }
}

#[test]
fn whatever_holds_a_layer_follows_its_size() {
    let context = WEBGL2.context(PLAIN);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let mut viewer = Viewer::new(&context, layer.texture(), COPY);
    let mut batch = Batch::new(&context, layer.texture(), COPY);
    let copy = effect(&[COPY]).effect;
    let values = Values::new(&copy);
    let mut material = SpriteMaterial::from_effect(layer.texture(), copy).unwrap();
    material.set_blend(Blend::Replace);
    let mut list = SpriteList::new(&context);
    let snapshot = layer.snapshot(&mut encoder(&context)).unwrap();
    let mut snapshot_viewer = Viewer::new(&context, snapshot, COPY);

    for size in [SIZE, [31, 7], [5, 9], SIZE] {
        let art = stained_glass(size);
        // A frame at another size is dropped, as when the surface is lost.
        paint(
            &context,
            &mut layer,
            &mut encoder(&context),
            &Picture::corners(),
        );
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &art);
        layer.snapshot(&mut commands).unwrap();
        assert_eq!(layer.size(), size);
        let mut pictures = vec![
            viewer.show(commands, size),
            snapshot_viewer.show(encoder(&context), size),
            show(&mut batch, encoder(&context), size, layer.fitted(size)),
        ];

        let canvas = Canvas::new(&context, size).unwrap();
        let mut commands = canvas.encoder();
        list.clear();
        list.push_values(&material, layer.fitted(size), &values)
            .unwrap();
        list.prepare(&mut commands, &Frame::new(size)).unwrap();
        list.render(&mut canvas.begin(&mut commands, Color::TRANSPARENT));
        pictures.push(Picture::read(&canvas, commands));
        for (index, picture) in pictures.iter().enumerate() {
            assert_eq!(picture.differences(&art, 4), 0, "way {index} at {size:?}");
        }
    }
}

#[test]
fn a_region_of_a_layer_that_shrinks_is_cut_to_it() {
    let context = WEBGL2.context(PLAIN);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let large = Picture::from_fn(SIZE, |x, _| if x < 8 { RED } else { GREEN });
    paint(&context, &mut layer, &mut encoder(&context), &large);
    let right = layer.texture().region(8, 0, 8, 12).unwrap();
    let mut batch = Batch::new(
        &context,
        layer.texture(),
        "O = texelFetch(iChannel0, ivec2(U), 0);",
    );
    for (art, expected) in [
        (Picture::corners(), [GREEN, WHITE]),
        (large, [GREEN, GREEN]),
    ] {
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &art);
        let picture = show(&mut batch, commands, SIZE, Sprite::new(right, MIDDLE));
        assert_eq!([picture.at(8, 0), picture.at(8, 11)], expected);
    }
}

#[test]
fn pixel_art_scales_by_a_whole_number_in_any_viewport() {
    let context = WEBGL2.context(PLAIN);
    let art = Picture::from_fn([5, 3], |x, y| [50 * x as u8, 100 * y as u8, 9, 255]);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let mut batch = Batch::new(&context, layer.texture(), COPY);
    for (viewport, scale, [left, top]) in [
        ([5, 3], 1, [0, 0]),
        ([20, 12], 4, [0, 0]),
        ([18, 40], 3, [1, 15]),
        ([41, 7], 2, [15, 0]),
    ] {
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &art);
        let picture = show(&mut batch, commands, viewport, layer.fitted(viewport));
        let expected = Picture::from_fn(viewport, |x, y| {
            match [x.wrapping_sub(left) / scale, y.wrapping_sub(top) / scale] {
                [x @ 0..5, y @ 0..3] => art.at(x, y),
                _ => CLEAR,
            }
        });
        assert_eq!(picture, expected);
    }
    assert_eq!(layer.fitted([4, 30]).size[0], 4.0);
}

#[test]
fn a_snapshot_shows_what_has_been_drawn_so_far() {
    // Moves the picture a pixel to the right.
    let shift = "O = texelFetch(iChannel1, ivec2(U) - ivec2(1, 0), 0);";
    let dot = Picture::from_fn(SIZE, |x, y| if [x, y] == [2, 3] { RED } else { CLEAR });
    for target in targets() {
        let context = WEBGL2.context(target.clone());
        let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
        let art = dot.texture(&context, Filter::Nearest);
        let mut smear = Batch::new(&context, &art, shift);
        let mut commands = encoder(&context);
        paint(&context, &mut layer, &mut commands, &dot);
        for _ in 0..3 {
            let so_far = layer.snapshot(&mut commands).unwrap();
            smear.batch.set_texture_at(1, so_far).unwrap();
            let smear = smear.prepare(&mut commands, SIZE, &[Sprite::new(art.whole(), MIDDLE)]);
            smear.render(&mut layer.resume(&mut commands));
        }
        let picture = Viewer::new(&context, layer.texture(), COPY).show(commands, SIZE);
        let line = Picture::from_fn(SIZE, |x, y| match (x, y) {
            (2..6, 3) => RED,
            _ => CLEAR,
        });
        assert_eq!(picture.differences(&line, 1), 0, "{target:?}");
    }
}

#[test]
fn depth_and_samples_last_until_the_next_begin() {
    let mut target = Target::from(PLAIN)
        .with_samples(4)
        .with_depth(Depth24PlusStencil8);
    let state = target.depth_stencil.as_mut().unwrap();
    state.depth_write_enabled = Some(true);
    state.depth_compare = Some(wgpu::CompareFunction::Less);
    let context = WEBGL2.context(target);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let art = Picture::from_fn([4, 4], |_, _| WHITE).texture(&context, Filter::Nearest);
    let mut batch = Batch::new(&context, &art, COPY);
    let mut viewer = Viewer::new(&context, layer.texture(), COPY);
    // Its left edge runs through the middle of column 6.
    let near = Sprite::new(art.whole(), [8.5, 6.0]).with_tint([1.0, 0.0, 0.0, 1.0]);
    let far = near.with_scale(2.0).with_tint([0.0, 0.0, 1.0, 1.0]);
    for (has_near, middle, edge) in [(true, RED, [128, 0, 128, 255]), (false, BLUE, BLUE)] {
        let mut commands = encoder(&context);
        batch.batch.set_depth(0.25);
        let first = batch.prepare(&mut commands, SIZE, &[near][..has_near.into()]);
        first.render(&mut layer.begin(&mut commands, SIZE, Color::BLACK).unwrap());
        batch.batch.set_depth(0.75);
        let second = batch.prepare(&mut commands, SIZE, &[far]);
        second.render(&mut layer.resume(&mut commands));
        let picture = viewer.show(commands, SIZE);
        assert_eq!([picture.at(8, 6), picture.at(0, 0)], [middle, BLACK]);
        assert!(is_near(picture.at(6, 6), edge, 2), "{:?}", picture.at(6, 6));
    }
}

#[test]
fn a_bad_size_or_target_is_an_error_and_an_empty_window_is_not() {
    let context = WEBGL2.context(PLAIN);
    let mut layer = Layer::new(&context, Filter::Nearest).unwrap();
    let mut commands = encoder(&context);
    layer.begin(&mut commands, [0, 7], Color::RED).unwrap();
    assert_eq!(layer.size(), [1, 7]);
    let error = layer.begin(&mut commands, [9000, 1], Color::BLUE).err();
    assert!(matches!(error, Some(Error::BadSize { limit: 2048, .. })));
    let picture = Viewer::new(&context, layer.texture(), COPY).show(commands, [1, 7]);
    assert_eq!(picture.pixels, [RED; 7]);

    let new = |target: Target| Layer::new(&context.with_target(target), Filter::Linear).err();
    let odd_samples = new(Target::from(PLAIN).with_samples(3));
    assert!(matches!(odd_samples, Some(Error::Device(_))));
    let integers = new(wgpu::TextureFormat::Rgba8Uint.into());
    assert!(matches!(integers, Some(Error::UnsuitableTexture(_))));
}
