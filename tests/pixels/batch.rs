//! Placing sprites, ordering them, and changing them.

use crate::rig::*;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{Camera, Filter, Frame, ShaderEffect, Sprite, SpriteBatch, Target, Texture, YAxis};

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/paint.glsl")]
pub struct Paint;

fn letters(picture: &Picture) -> String {
    let letter = |pixel: &[u8; 4]| match *pixel {
        RED => 'r',
        GREEN => 'g',
        BLUE => 'b',
        WHITE => 'w',
        CLEAR => '.',
        _ => '?',
    };
    picture
        .pixels
        .chunks(picture.size[0] as usize)
        .map(|row| row.iter().map(letter).collect::<String>())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn position_size_rotation_pivot_flip_tint_and_camera() {
    let draw = |camera: Camera, place: fn(Sprite) -> Sprite| {
        let mut shot = Shot::of(COPY, [4, 4]);
        shot.frame.camera = camera;
        letters(&shot.sprite(&Picture::corners(), Filter::Nearest, place))
    };
    const QUARTER: f32 = std::f32::consts::FRAC_PI_2;
    assert_eq!(draw(Camera::Screen, |sprite| sprite), ".... .rg. .bw. ....");
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite.with_position([1.0, 3.0])),
        ".... .... rg.. bw.."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite.with_size([4.0, 2.0])),
        ".... rrgg bbww ...."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite.with_rotation(QUARTER)),
        ".... .br. .wg. ...."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite.with_pivot([0.0, 1.0])),
        "..rg ..bw .... ...."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite
            .with_pivot([0.0, 1.0])
            .with_flip(true, false)),
        "gr.. wb.. .... ...."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite.with_flip(false, true)),
        ".... .bw. .rg. ...."
    );
    assert_eq!(
        draw(Camera::Screen, |sprite| sprite
            .with_tint([0.0, 1.0, 0.0, 1.0])),
        ".... .?g. .?g. ...."
    );
    assert_eq!(
        draw(Camera::looking_at([1.5, 2.0], 2.0), |sprite| sprite),
        ".rrg .rrg .bbw .bbw"
    );
    assert_eq!(
        draw(
            Camera::View {
                center: [2.0, 2.0],
                zoom: 1.0,
                rotation: QUARTER
            },
            |sprite| sprite
        ),
        ".... .gw. .rb. ...."
    );
    let y_up = [
        [0.5, 0.0, 0.0, 0.0],
        [0.0, 0.5, 0.0, 0.0],
        [0.0; 4],
        [-1.0, -1.0, 0.0, 1.0],
    ];
    assert_eq!(
        draw(Camera::Matrix(y_up, YAxis::Up), |sprite| sprite
            .with_position([1.0, 1.0])),
        ".... .... rg.. bw.."
    );
}

/// A row of one-pixel sprites.
pub struct Row {
    pub canvas: Canvas,
    pub frame: Frame,
    pub atlas: Texture,
    pub batch: SpriteBatch<Paint>,
}

impl Row {
    pub fn new(gpu: &Gpu, target: impl Into<Target>, width: u32) -> Self {
        let context = gpu.context(target);
        let atlas = Picture::from_fn([1, 1], |_, _| WHITE).texture(&context, Filter::Nearest);
        Self {
            canvas: Canvas::new(&context, [width, 1]).unwrap(),
            frame: Frame::new([width, 1]),
            batch: SpriteBatch::new(&context, &atlas),
            atlas,
        }
    }

    pub fn dot(&self, x: usize, [r, g, b, a]: [u8; 4]) -> (Sprite, PaintParams) {
        let params = PaintParams::default()
            .with_color([r, g, b].map(|part| f32::from(part) / 255.0))
            .with_alpha(f32::from(a) / 255.0);
        (
            Sprite::new(self.atlas.whole(), [x as f32 + 0.5, 0.5]),
            params,
        )
    }

    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, colors: &[[u8; 4]]) {
        let dots: Vec<_> = colors
            .iter()
            .enumerate()
            .map(|(x, &color)| self.dot(x, color))
            .collect();
        // A filter hides the length, as a game's culling does.
        self.batch
            .prepare(encoder, &self.frame, dots.into_iter().filter(|_| true))
            .unwrap();
    }

    pub fn read(&self, mut encoder: wgpu::CommandEncoder) -> Picture {
        self.batch
            .render(&mut self.canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT));
        Picture::read(&self.canvas, encoder)
    }
}

fn numbered(count: usize) -> Vec<[u8; 4]> {
    (0..count)
        .map(|index| [index as u8, (index >> 8) as u8, 7, 255])
        .collect()
}

#[test]
fn every_sprite_has_its_own_values_as_the_batch_grows_and_shrinks() {
    let mut row = Row::new(&WEBGL2, PLAIN, 2000);
    for count in [0, 1, 256, 257, 2000, 512, 0] {
        let mut encoder = row.canvas.encoder();
        row.prepare(&mut encoder, &numbered(count));
        assert_eq!(
            row.read(encoder).pixels,
            [numbered(count), vec![CLEAR; 2000 - count]].concat()
        );
    }
}

#[test]
fn updates_change_only_their_sprites_with_and_without_compute_shaders() {
    for gpu in [&*GPU, &*WEBGL2] {
        let mut row = Row::new(gpu, PLAIN, 300);
        let mut expected = numbered(300);
        let mut encoder = row.canvas.encoder();
        row.prepare(&mut encoder, &expected);
        row.canvas.submit(encoder).unwrap();
        let many: Vec<_> = (0..300)
            .step_by(7)
            .map(|x| (x, BLUE))
            .chain([(7, WHITE), (8, RED)])
            .collect();
        for changes in [
            vec![],
            vec![(5, RED), (6, GREEN), (299, RED), (5, BLUE)],
            many,
        ] {
            changes.iter().for_each(|&(x, color)| expected[x] = color);
            let changes: Vec<_> = changes
                .into_iter()
                .map(|(x, color)| (x, row.dot(x, color).0, row.dot(x, color).1))
                .collect();
            let mut encoder = row.canvas.encoder();
            row.batch.update(&mut encoder, &row.frame, changes).unwrap();
            assert_eq!(row.read(encoder).pixels, expected);
        }
    }
}

#[test]
fn preparing_twice_before_a_submit_leaves_the_first_draw_whole() {
    let mut row = Row::new(&GPU, PLAIN, 2);
    let other = Canvas::new(&context(), [2, 1]).unwrap();
    let mut encoder = row.canvas.encoder();
    row.prepare(&mut encoder, &[RED, GREEN]);
    row.batch
        .render(&mut other.begin(&mut encoder, wgpu::Color::BLACK));
    row.batch.set_shared(&PaintParams::default().with_gain(0.2));
    row.prepare(&mut encoder, &[BLUE, WHITE]);
    assert_eq!(
        row.read(encoder).pixels,
        [[0, 0, 51, 255], [51, 51, 51, 255]]
    );
    assert_eq!(letters(&Picture::read(&other, other.encoder())), "rg");
}

#[test]
fn ranges_interleave_batches_of_different_effects_and_textures() {
    let mut row = Row::new(&WEBGL2, PLAIN, 4);
    let context = WEBGL2.context(PLAIN);
    let green = Picture::from_fn([4, 1], |_, _| GREEN).texture(&context, Filter::Nearest);
    let mut between = SpriteBatch::<spritefx::effects::Flash>::new(&context, &green);
    let mut encoder = row.canvas.encoder();
    between
        .prepare(
            &mut encoder,
            &row.frame,
            [(
                Sprite::new(green.whole(), [3.0, 0.5]),
                spritefx::effects::FlashParams::default().with_amount(0.0),
            )],
        )
        .unwrap();
    row.prepare(&mut encoder, &[RED, RED, BLUE, WHITE]);
    let mut pass = row.canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    row.batch.render_range(&mut pass, ..=1);
    between.render(&mut pass);
    row.batch.render_range(&mut pass, 3..99);
    row.batch.render_range(&mut pass, 50..);
    drop(pass);
    assert_eq!(letters(&Picture::read(&row.canvas, encoder)), "rggw");
}

#[test]
fn with_depth_writes_a_nearer_sprite_hides_a_later_one_except_where_it_is_clear() {
    let mut target = Target::from(PLAIN).with_depth(wgpu::TextureFormat::Depth32Float);
    let state = target.depth_stencil.as_mut().unwrap();
    state.depth_write_enabled = Some(true);
    state.depth_compare = Some(wgpu::CompareFunction::Less);
    let [mut near, mut far] = [(); 2].map(|()| Row::new(&GPU, target.clone(), 2));
    let mut encoder = near.canvas.encoder();
    near.batch.set_depth(0.2);
    near.prepare(&mut encoder, &[RED, CLEAR]);
    far.batch.set_depth(0.7);
    far.prepare(&mut encoder, &[BLUE, BLUE]);
    let mut pass = near.canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    near.batch.render(&mut pass);
    far.batch.render(&mut pass);
    drop(pass);
    assert_eq!(letters(&Picture::read(&near.canvas, encoder)), "rb");
}

#[test]
fn regions_made_after_the_first_draw_outgrow_their_table() {
    let shot = Shot::of(COPY, [1, 1]);
    let atlas = Picture::from_fn([40, 40], |x, y| [x as u8, y as u8, 0, 255])
        .texture(&shot.context, Filter::Nearest);
    for count in [3, 300, 1600] {
        let last = (0..count)
            .map(|index| atlas.region(index % 40, index / 40, 1, 1).unwrap())
            .collect::<Vec<_>>()[count as usize - 1];
        assert_eq!(
            shot.sprites(&atlas, &[shot.centered(last)]).pixels,
            [[((count - 1) % 40) as u8, ((count - 1) / 40) as u8, 0, 255]]
        );
    }
}
