//! A texture whose texels are replaced draws as a new texture of them would.

use crate::rig::*;
use spritefx::describe::Dimension;
use spritefx::effects::{Flash, FlashParams};
use spritefx::headless::Canvas;
use spritefx::{
    Context, Error, Filter, Frame, FullscreenPass, Packing, Rotation, Sprite, SpriteBatch, Texture,
};

const SIZE: [u32; 2] = [24, 20];
const VIEWPORT: [u32; 2] = [96, 96];

/// Each differs from the one before in what the runtime may skip.
fn versions() -> [Picture; 7] {
    let hidden = [0, 255, 255, 0];
    let spot = |left: u32, color, outside| {
        let is_inside = move |x, y| (left..left + 4).contains(&x) && (4..9).contains(&y);
        Picture::from_fn(SIZE, |x, y| if is_inside(x, y) { color } else { outside })
    };
    [
        spot(3, RED, BLUE),
        spot(3, RED, CLEAR),
        spot(9, GREEN, hidden),
        spot(5, WHITE, hidden),
        spot(7, [200, 0, 0, 90], hidden),
        spot(0, CLEAR, CLEAR),
        spot(8, GREEN, RED),
    ]
}

fn prepared(context: &Context, atlas: &Texture, canvas: &Canvas) -> SpriteBatch<Flash> {
    let packing = Packing::new(2, 3, 12, 9)
        .with_rotation(Rotation::Clockwise)
        .with_trim([1, 2], [11, 15]);
    let frames = [
        atlas.whole(),
        atlas.region(1, 2, 13, 11).unwrap(),
        atlas.packed_region(packing).unwrap(),
    ];
    let mut sprites = Vec::new();
    for (region, y) in frames.into_iter().zip([24.2, 56.0, 80.1]) {
        for (x, scale) in [(30.3, 2.1), (80.0, 0.4)] {
            let sprite = Sprite::new(region, [x, y]).with_scale(scale);
            sprites.push((sprite, FlashParams::default().with_amount(0.2)));
        }
    }
    let mut batch = SpriteBatch::<Flash>::new(context, atlas);
    let mut encoder = canvas.encoder();
    let frame = Frame::new(VIEWPORT);
    batch.prepare(&mut encoder, &frame, sprites).unwrap();
    canvas.submit(encoder).unwrap();
    batch
}

fn updated(batch: &mut SpriteBatch<Flash>, canvas: &Canvas) -> Picture {
    let mut encoder = canvas.encoder();
    let changes: [(usize, Sprite, FlashParams); 0] = [];
    let frame = Frame::new(VIEWPORT);
    batch.update(&mut encoder, &frame, changes).unwrap();
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    Picture::read(canvas, encoder)
}

#[test]
fn a_static_batch_follows_the_new_art() {
    let context = context();
    let canvas = Canvas::new(&context, VIEWPORT).unwrap();
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
        let [first, later @ ..] = versions();
        let atlas = first.texture(&context, filter);
        let mut batch = prepared(&context, &atlas, &canvas);
        let mut before = updated(&mut batch, &canvas);
        for (index, art) in later.iter().enumerate() {
            let fresh = art.texture(&context, filter);
            let expected = updated(&mut prepared(&context, &fresh, &canvas), &canvas);
            assert!(expected != before);
            let rgba = art.pixels.as_flattened();
            atlas.replace(&context, SIZE, rgba).unwrap();
            before = updated(&mut batch, &canvas);
            assert_eq!(before.differences(&expected, 0), 0, "{filter:?}, {index}");
        }
    }
}

#[test]
fn a_pass_follows_every_level_and_layer() {
    let read = "uniform sampler2DArray iChannel1;\n\
                O = textureLod(iChannel1, vec3(.5, .5, U.x - .5), 1.);";
    let shot = Shot::of(read, [7, 1]);
    let context = &shot.context;
    let layers = |green| (0..6).flat_map(move |layer| [layer * 10, green, 0, 255].repeat(4));
    let rgba: Vec<u8> = layers(0).collect();
    let array = Texture::from_layers(
        context,
        Dimension::D2Array,
        [2, 2, 6],
        &rgba,
        Filter::Mipmap,
    );
    let array = array.unwrap();
    let mut pass = FullscreenPass::from_effect(context, shot.compiled.effect.clone());
    pass.set_texture_at(1, &array).unwrap();
    let canvas = Canvas::new(context, shot.frame.size).unwrap();
    for green in [50, 100] {
        let rgba: Vec<u8> = layers(green).collect();
        array.replace(context, [2, 2], &rgba).unwrap();
        let mut encoder = canvas.encoder();
        let prepared = pass.prepare_values(&mut encoder, &shot.frame, &shot.values);
        prepared.unwrap();
        pass.render(&mut canvas.begin(&mut encoder, shot.clear));
        let expected = [0, 10, 20, 30, 40, 50, 50].map(|red| [red, green, 0, 255]);
        assert_eq!(Picture::read(&canvas, encoder).pixels, expected);
    }
}

#[test]
fn art_that_does_not_fit_is_refused_and_the_old_art_stays() {
    let mut shot = Shot::of(COPY, [2, 2]);
    let context = shot.context.clone();
    let texture = Picture::corners().texture(&context, Filter::Nearest);
    let other_size = texture.replace(&context, [4, 1], &[0; 16]).unwrap_err();
    assert_eq!(
        other_size.to_string(),
        "the texture cannot be used: it is 2x2 and the new art is 4x1; make a new texture"
    );
    let too_few = texture.replace(&context, [2, 2], &[0; 12]);
    assert!(matches!(too_few, Err(Error::WrongByteCount { .. })));
    shot.textures = vec![(0, texture)];
    assert_eq!(shot.fullscreen(), Picture::corners());

    let canvas = Canvas::new(&context, [2, 2]).unwrap();
    let wrapped = Texture::from_wgpu(&context, canvas.texture(), Filter::Linear).unwrap();
    let refused = wrapped.replace(&context, [2, 2], &[0; 16]);
    assert!(matches!(refused, Err(Error::UnsuitableTexture(_))));
}
