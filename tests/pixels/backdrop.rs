//! Effects that read what is behind their sprite.

use crate::rig::{COPY, PLAIN, Picture, WEBGL2, WHITE, effect, is_near};
use spritefx::headless::Canvas;
use spritefx::{
    Camera, Context, Dynamic, Error, Filter, Frame, Layer, ShaderEffect, Sprite, SpriteBatch,
    SpriteList, SpriteMaterial, Texture, Values, YAxis,
};
use std::f32::consts::{FRAC_PI_2, PI};
use wgpu::{Color, CommandEncoder};

const SIDE: u32 = 48;
const MIDDLE: [f32; 2] = [24.0; 2];
const SHADERS: [&str; 3] = [
    "shaders/water.glsl",
    "shaders/haze.glsl",
    "shaders/glass.glsl",
];
/// Reads three texels to the sprite's right, and two up.
const ASIDE: &str = "#include <spritefx/backdrop.glsl>\nO = behind(U, vec2(3.0, 2.0));";
/// The ramp's levels to a pixel.
const SLOPE: f32 = 5.0;

type Place = fn(Sprite) -> Sprite;

/// Red tells x, and green y.
fn ramp() -> Picture {
    let level = |at: u32| (at as f32 * SLOPE) as u8;
    Picture::from_fn([SIDE; 2], |x, y| [level(x), level(y), 0, 255])
}

/// Smooth, and with no symmetry.
fn landscape() -> Picture {
    Picture::from_fn([SIDE; 2], |x, y| {
        let wave = |phase: f32| (128.0 + 120.0 * phase.sin()) as u8;
        let [x, y] = [x as f32, y as f32];
        [wave(0.3 * x), wave(0.25 * y), wave(0.1 * x + 0.17 * y), 255]
    })
}

/// Deeper to the right, with a corner missing.
fn pane() -> Picture {
    Picture::from_fn([20, 16], |x, y| {
        [60 + 9 * x as u8, 90, 200, if x + y < 5 { 0 } else { 255 }]
    })
}

struct Drawing {
    batch: SpriteBatch<Dynamic>,
    values: Values,
    art: Texture,
}

impl Drawing {
    fn new(context: &Context, art: &Picture, filter: Filter, stages: &[&str]) -> Self {
        let art = art.texture(context, filter);
        let effect = effect(stages).effect;
        Self {
            values: Values::new(&effect),
            batch: SpriteBatch::from_effect(context, &art, effect).unwrap(),
            art,
        }
    }

    fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        place: impl Fn(Sprite) -> Sprite,
    ) -> Result<(), Error> {
        let sprite = place(Sprite::new(self.art.whole(), MIDDLE));
        let sprites = [(sprite, &self.values)];
        self.batch.prepare_values(encoder, frame, &sprites)
    }
}

fn read(context: &Context, layer: &Layer, mut encoder: CommandEncoder) -> Picture {
    let context = context.with_target(PLAIN);
    let canvas = Canvas::new(&context, layer.size()).unwrap();
    let copy = effect(&[COPY]).effect;
    let values = Values::new(&copy);
    let mut batch = SpriteBatch::from_effect(&context, layer.texture(), copy).unwrap();
    let sprites = [(layer.fitted(layer.size()), &values)];
    let frame = Frame::new(layer.size());
    batch
        .prepare_values(&mut encoder, &frame, &sprites)
        .unwrap();
    batch.render(&mut canvas.begin(&mut encoder, Color::BLACK));
    Picture::read(&canvas, encoder)
}

/// The pane in front of the landscape, in a layer, as a game would draw them.
struct Scene {
    context: Context,
    layer: Layer,
    back: Drawing,
    front: Drawing,
}

impl Scene {
    fn new(context: Context, stages: &[&str]) -> Self {
        Self {
            layer: Layer::new(&context, Filter::Linear).unwrap(),
            back: Drawing::new(&context, &landscape(), Filter::Linear, &[COPY]),
            front: Drawing::new(&context, &pane(), Filter::Nearest, stages),
            context,
        }
    }

    /// Both sprites are placed alike.
    fn draw(&mut self, frame: &Frame, place: impl Fn(Sprite) -> Sprite) -> Picture {
        let device = self.context.device();
        let mut encoder = device.create_command_encoder(&Default::default());
        self.back.prepare(&mut encoder, frame, &place).unwrap();
        let pass = self.layer.begin(&mut encoder, frame.size, Color::BLACK);
        self.back.batch.render(&mut pass.unwrap());
        let behind = self.layer.snapshot(&mut encoder).unwrap();
        self.front.batch.set_backdrop(behind);
        self.front.prepare(&mut encoder, frame, &place).unwrap();
        self.front
            .batch
            .render(&mut self.layer.resume(&mut encoder));
        read(&self.context, &self.layer, encoder)
    }
}

fn frame() -> Frame {
    Frame::at([SIDE; 2], 0.7)
}

#[test]
fn an_offset_turns_flips_and_zooms_with_its_sprite_and_its_camera() {
    let context = WEBGL2.context(PLAIN);
    let canvas = Canvas::new(&context, [SIDE; 2]).unwrap();
    let square = Picture::from_fn([16, 16], |_, _| WHITE);
    let mut drawing = Drawing::new(&context, &square, Filter::Nearest, &[ASIDE]);
    let backdrop = ramp().texture(&context, Filter::Linear);
    drawing.batch.set_backdrop(&backdrop);

    let turned = Camera::View {
        center: MIDDLE,
        zoom: 2.0,
        rotation: FRAC_PI_2,
    };
    let unit = 2.0 / SIDE as f32;
    let columns = [
        [unit, 0.0, 0.0, 0.0],
        [0.0, unit, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [-1.0, -1.0, 0.0, 1.0],
    ];
    let y_up = Camera::Matrix(columns, YAxis::Up);
    let (sin, cos) = 0.5_f32.sin_cos();
    let slanted = [3.0 * cos + 2.0 * sin, 3.0 * sin - 2.0 * cos];
    let screen = Camera::Screen;
    // The last is the offset in pixels, with y down.
    let cases: [(Camera, Place, [f32; 2]); 9] = [
        (screen, |it| it, [3.0, -2.0]),
        (screen, |it| it.with_position([21.3, 26.6]), [3.0, -2.0]),
        (screen, |it| it.with_rotation(FRAC_PI_2), [2.0, 3.0]),
        (screen, |it| it.with_rotation(0.5), slanted),
        (screen, |it| it.with_flip(true, false), [-3.0, -2.0]),
        (screen, |it| it.with_flip(false, true), [3.0, 2.0]),
        (screen, |it| it.with_size([32.0, 8.0]), [6.0, -1.0]),
        (turned, |it| it, [-4.0, -6.0]),
        (y_up, |it| it, [3.0, -2.0]),
    ];
    for (index, (camera, place, offset)) in cases.into_iter().enumerate() {
        let mut encoder = canvas.encoder();
        let frame = Frame { camera, ..frame() };
        drawing.prepare(&mut encoder, &frame, place).unwrap();
        drawing
            .batch
            .render(&mut canvas.begin(&mut encoder, Color::BLACK));
        let picture = Picture::read(&canvas, encoder);
        for [x, y] in [[24, 24], [21, 22], [26, 27]] {
            let level = |at: u32, by: f32| ((at as f32 + by) * SLOPE).round() as u8;
            let expected = [level(x, offset[0]), level(y, offset[1]), 0, 255];
            let seen = picture.at(x, y);
            assert!(
                is_near(seen, expected, 1),
                "case {index}: {seen:?} is not {expected:?}"
            );
        }
    }
}

#[test]
fn reading_straight_behind_changes_nothing_on_any_target() {
    use wgpu::TextureFormat::{Rgba8UnormSrgb, Rgba16Float};
    let through = "#include <spritefx/backdrop.glsl>\nO = behind();";
    let multisampled = spritefx::Target::from(PLAIN).with_samples(4);
    for target in [
        PLAIN.into(),
        Rgba8UnormSrgb.into(),
        Rgba16Float.into(),
        multisampled,
    ] {
        let mut scene = Scene::new(WEBGL2.context(target.clone()), &[through]);
        let picture = scene.draw(&frame(), |it| it);
        assert_eq!(picture.differences(&landscape(), 1), 0, "{target:?}");
    }
}

#[test]
fn water_haze_and_glass_move_turn_flip_and_zoom_with_the_scene() {
    const LAST: u32 = SIDE - 1;
    type Case = (u32, Place, fn(u32, u32) -> [u32; 2]);
    // The viewport's side, the placement, and where that puts a pixel.
    let cases: [Case; 6] = [
        (
            60,
            |it| it.with_position([31.0, 27.0]),
            |x, y| [x + 7, y + 3],
        ),
        (SIDE, |it| it.with_rotation(FRAC_PI_2), |x, y| [LAST - y, x]),
        (SIDE, |it| it.with_rotation(PI), |x, y| [LAST - x, LAST - y]),
        (SIDE, |it| it.with_flip(true, false), |x, y| [LAST - x, y]),
        (SIDE, |it| it.with_flip(false, true), |x, y| [x, LAST - y]),
        (
            3 * SIDE,
            |it| it.with_position([72.0; 2]).with_scale(3.0),
            |x, y| [3 * x + 1, 3 * y + 1],
        ),
    ];
    for shader in SHADERS {
        let mut scene = Scene::new(WEBGL2.context(PLAIN), &[shader]);
        let upright = scene.draw(&frame(), |it| it);
        assert!(upright.differences(&landscape(), 8) > 200, "{shader}");
        for (index, (side, place, moved)) in cases.into_iter().enumerate() {
            let picture = scene.draw(&Frame::at([side; 2], frame().time), place);
            let put_back = Picture::from_fn(upright.size, |x, y| {
                let [x, y] = moved(x, y);
                picture.at(x, y)
            });
            assert_eq!(
                put_back.differences(&upright, 3),
                0,
                "{shader}, case {index}"
            );
        }
    }
}

#[test]
fn with_pixel_snap_each_texel_shows_what_is_behind_its_centre() {
    for shader in SHADERS {
        let mut scene = Scene::new(WEBGL2.context(PLAIN), &[shader]);
        let small = scene.draw(&frame(), |it| it);
        scene.front.batch.set_pixel_snap(true);
        let frame = Frame::at([3 * SIDE; 2], frame().time);
        let large = scene.draw(&frame, |it| it.with_position([72.0; 2]).with_scale(3.0));
        let inside = Picture::from_fn([30; 2], |x, y| large.at(x + 57, y + 57));
        let enlarged = Picture::from_fn([30; 2], |x, y| small.at(x / 3 + 19, y / 3 + 19));
        assert_eq!(inside.differences(&enlarged, 3), 0, "{shader}");
    }
}

#[test]
fn each_camera_sees_what_is_behind_in_its_own_view() {
    let cameras = [
        Camera::looking_at([20.0, 30.0], 2.0),
        Camera::View {
            center: [27.0, 22.0],
            zoom: 0.8,
            rotation: 1.0,
        },
    ];
    for shader in SHADERS {
        let mut scene = Scene::new(WEBGL2.context(PLAIN), &[shader]);
        let alone = cameras.map(|camera| scene.draw(&Frame { camera, ..frame() }, |it| it));
        assert_ne!(alone[0], alone[1]);

        // One upload, then each camera in turn through the same layer.
        for drawing in [&mut scene.back, &mut scene.front] {
            drawing
                .batch
                .set_cameras(&cameras.map(|it| (it, [SIDE; 2])));
        }
        scene.draw(&frame(), |it| it);
        let Scene {
            layer,
            back,
            front,
            context,
        } = &mut scene;
        for (camera, expected) in alone.iter().enumerate() {
            let mut encoder = context.device().create_command_encoder(&Default::default());
            let pass = layer.begin(&mut encoder, [SIDE; 2], Color::BLACK);
            back.batch
                .render_camera(&mut pass.unwrap(), camera, ..)
                .unwrap();
            layer.snapshot(&mut encoder).unwrap();
            let pass = layer.resume(&mut encoder);
            front
                .batch
                .render_camera(&mut { pass }, camera, ..)
                .unwrap();
            assert_eq!(read(context, layer, encoder), *expected, "{shader}");
        }
    }
}

#[test]
fn a_stage_that_reads_behind_works_under_any_later_stage() {
    let context = WEBGL2.context(PLAIN);
    let place = |sprite: Sprite| sprite.with_rotation(FRAC_PI_2).with_flip(true, false);
    let glass = Scene::new(context.clone(), &[SHADERS[2]]).draw(&frame(), place);
    // Each leaves the opaque texels of the stage before as they are.
    for later in [
        &["outline"][..],
        &["glow"],
        &["outline", "glow", "drop_shadow"],
    ] {
        let stages = [&[SHADERS[2]], later].concat();
        let picture = Scene::new(context.clone(), &stages).draw(&frame(), place);
        assert_ne!(picture.differences(&glass, 8), 0);
        let inside =
            |picture: &Picture| Picture::from_fn([10; 2], |x, y| picture.at(x + 19, y + 19));
        assert_eq!(
            inside(&picture).differences(&inside(&glass), 2),
            0,
            "{later:?}"
        );
    }
}

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(path = "shaders/water.glsl")]
    Water,
    #[shader(path = "shaders/haze.glsl")]
    Haze,
    #[shader(path = "shaders/glass.glsl")]
    Glass,
}

#[test]
fn the_variants_of_an_enum_in_a_list_share_one_backdrop() {
    let context = WEBGL2.context(PLAIN);
    let mut material = SpriteMaterial::<Look>::new(&pane().texture(&context, Filter::Nearest));
    let mut list = SpriteList::new(&context);
    let looks = [Look::Plain, Look::Water, Look::Haze, Look::Glass];
    for (look, shader) in looks
        .into_iter()
        .zip([COPY, SHADERS[0], SHADERS[1], SHADERS[2]])
    {
        let mut scene = Scene::new(context.clone(), &[shader]);
        let expected = scene.draw(&frame(), |it| it);

        let mut encoder = context.device().create_command_encoder(&Default::default());
        let pass = scene.layer.begin(&mut encoder, [SIDE; 2], Color::BLACK);
        scene.back.batch.render(&mut pass.unwrap());
        material.set_backdrop(scene.layer.snapshot(&mut encoder).unwrap());
        material.set_texture(LookTexture::Channel0, &scene.front.art);
        list.clear();
        let sprite = Sprite::new(scene.front.art.whole(), MIDDLE);
        list.push(&material, sprite, &look).unwrap();
        list.prepare(&mut encoder, &frame()).unwrap();
        list.render(&mut scene.layer.resume(&mut encoder));
        let picture = read(&context, &scene.layer, encoder);
        assert_eq!(picture.differences(&expected, 1), 0, "{shader}");
    }
}

#[test]
fn a_missing_backdrop_is_named() {
    let context = WEBGL2.context(PLAIN);
    let mut drawing = Drawing::new(&context, &pane(), Filter::Nearest, &[ASIDE]);
    let mut encoder = context.device().create_command_encoder(&Default::default());
    let error = drawing.prepare(&mut encoder, &frame(), |it| it);
    assert_eq!(error, Err(Error::MissingTexture("backdrop".into())));
}
