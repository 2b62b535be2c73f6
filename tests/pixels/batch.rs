//! Placing sprites, ordering them, and changing them.

use crate::rig::*;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Camera, Error, Filter, Frame, ShaderEffect, Sprite, SpriteBatch, Target, Texture, YAxis,
};

#[derive(ShaderEffect)]
#[shader(path = "tests/shaders/paint.glsl")]
pub struct Paint;

pub fn letters(picture: &Picture) -> String {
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
        Self::in_context(gpu.context(target), width)
    }

    fn in_context(context: spritefx::Context, width: u32) -> Self {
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

    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        colors: &[(usize, [u8; 4])],
    ) -> Result<(), Error> {
        let change = |&(x, color): &(usize, [u8; 4])| {
            let (sprite, params) = self.dot(x, color);
            (x, sprite, params)
        };
        let changes: Vec<_> = colors.iter().map(change).collect();
        self.batch.update(encoder, &self.frame, changes)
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
            for &(x, color) in &changes {
                expected[x] = color;
            }
            let mut encoder = row.canvas.encoder();
            row.update(&mut encoder, &changes).unwrap();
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
    let mut near = Row::new(&GPU, target.clone(), 2);
    let mut far = Row::new(&GPU, target, 2);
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

#[test]
fn batches_of_one_context_share_staging_across_threads_and_encoders() {
    let context = context();
    let work = |thread: usize| {
        let mut rows = [(); 2].map(|()| Row::in_context(context.clone(), 40));
        for round in 0..20 {
            let colors = |row: usize| vec![[thread as u8, round, row as u8, 255]; 40];
            let mut encoders = [(); 3].map(|()| rows[0].canvas.encoder());
            rows[0].prepare(&mut encoders[2], &[WHITE; 40]);
            rows[0].prepare(&mut encoders[0], &colors(0));
            rows[1].prepare(&mut encoders[1], &colors(1));
            let [first, second, unused] = encoders;
            drop(unused);
            assert_eq!(rows[1].read(second).pixels, colors(1));
            assert_eq!(rows[0].read(first).pixels, colors(0));
        }
    };
    std::thread::scope(|scope| {
        for thread in 0..3 {
            scope.spawn(move || work(thread));
        }
    });
}

#[test]
fn sprites_arrive_though_their_encoders_are_dropped() {
    for (gpu, count) in [(&*GPU, 100), (&*WEBGL2, 100), (&*GPU, 2000)] {
        let mut row = Row::new(gpu, PLAIN, count as u32);
        let mut expected = numbered(count);
        row.prepare(&mut row.canvas.encoder(), &expected);
        // Few changes and many, none at all, and then more frames than are kept waiting.
        let many = (0..100).step_by(3).map(|x| (x, BLUE)).collect();
        let long = (0..90).map(|x| vec![(x, [x as u8, 9, 9, 255])]).collect();
        for frames in [vec![], vec![vec![(3, RED)], many, vec![]], long] {
            for changes in frames {
                row.update(&mut row.canvas.encoder(), &changes).unwrap();
                for (x, color) in changes {
                    expected[x] = color;
                }
            }
            let mut encoder = row.canvas.encoder();
            row.update(&mut encoder, &[(6, GREEN)]).unwrap();
            expected[6] = GREEN;
            assert_eq!(row.read(encoder).pixels, expected);
        }
    }
}

#[test]
fn a_batch_that_is_only_rendered_gets_what_was_dropped() {
    let mut row = Row::new(&GPU, PLAIN, 3);
    row.prepare(&mut row.canvas.encoder(), &[RED, GREEN]);
    assert_eq!(letters(&row.read(row.canvas.encoder())), "rg.");
    row.frame.camera = Camera::looking_at([0.5, 0.5], 1.0);
    row.update(&mut row.canvas.encoder(), &[]).unwrap();
    assert_eq!(letters(&row.read(row.canvas.encoder())), ".rg");
}

#[test]
fn dropping_what_a_later_update_built_on_is_an_error_until_the_next_prepare() {
    let mut row = Row::new(&GPU, PLAIN, 2);
    let mut first = row.canvas.encoder();
    row.prepare(&mut first, &[RED, GREEN]);
    let mut encoder = row.canvas.encoder();
    row.update(&mut encoder, &[(0, BLUE)]).unwrap();
    row.canvas.submit(encoder).unwrap();
    drop(first);
    let mut encoder = row.canvas.encoder();
    for _ in 0..2 {
        assert_eq!(row.update(&mut encoder, &[]), Err(Error::SpritesLost));
    }
    row.prepare(&mut encoder, &[WHITE, RED]);
    assert_eq!(row.update(&mut encoder, &[]), Ok(()));
    assert_eq!(letters(&row.read(encoder)), "wr");
}

#[test]
fn a_batch_larger_than_a_staging_chunk_arrives_whole() {
    const WIDTH: usize = 2000;
    let mut row = Row::new(&GPU, PLAIN, WIDTH as u32);
    let colors = numbered(WIDTH);
    // Forty off-screen sprites come between each two that show.
    let dots: Vec<_> = (0..WIDTH * 41)
        .map(|n| row.dot(if n % 41 == 0 { n / 41 } else { WIDTH }, colors[n / 41]))
        .collect();
    let mut encoder = row.canvas.encoder();
    row.batch.prepare(&mut encoder, &row.frame, dots).unwrap();
    assert_eq!(row.read(encoder).pixels, colors);
}

#[test]
fn each_sprites_event_is_true_for_one_frame() {
    #[derive(ShaderEffect)]
    #[shader(path = "tests/shaders/event.fs")]
    struct Hit;

    let context = context();
    let frame = Frame::new([2, 1]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let atlas = Picture::from_fn([1, 1], |_, _| WHITE).texture(&context, Filter::Nearest);
    let mut batch = SpriteBatch::<Hit>::new(&context, &atlas);
    let sprite = |x: usize| Sprite::new(atlas.whole(), [x as f32 + 0.5, 0.5]);
    let params = |is_hit: bool| HitParams::default().with_hit(is_hit);
    let mut draw = |is_update: bool, hits: &[bool]| {
        let mut encoder = canvas.encoder();
        let hits = hits.iter().enumerate();
        if is_update {
            let changes = hits.map(|(x, &is_hit)| (x, sprite(x), params(is_hit)));
            batch.update(&mut encoder, &frame, changes).unwrap();
        } else {
            let sprites = hits.map(|(x, &is_hit)| (sprite(x), params(is_hit)));
            batch.prepare(&mut encoder, &frame, sprites).unwrap();
        }
        batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
        letters(&Picture::read(&canvas, encoder))
    };
    assert_eq!(draw(false, &[true, false]), "rg");
    assert_eq!(draw(false, &[true, true]), "gr");
    assert_eq!(draw(true, &[]), "gg");
    assert_eq!(draw(true, &[false, true]), "gg");
    assert_eq!(draw(true, &[true]), "rg");
    assert_eq!(draw(true, &[]), "gg");
}

#[test]
fn update_infers_no_changes_and_takes_owned_or_borrowed_parameters() {
    fn from_any(row: &mut Row, changes: impl IntoIterator<Item = (usize, Sprite, PaintParams)>) {
        let mut encoder = row.canvas.encoder();
        row.batch.update(&mut encoder, &row.frame, changes).unwrap();
        row.canvas.submit(encoder).unwrap();
    }
    let mut row = Row::new(&GPU, PLAIN, 6);
    let mut encoder = row.canvas.encoder();
    row.prepare(&mut encoder, &[RED; 6]);
    row.canvas.submit(encoder).unwrap();
    let dots: Vec<_> = (0..6).map(|x| row.dot(x, GREEN)).collect();
    let borrowed = |x: usize| (x, dots[x].0, &dots[x].1);
    from_any(&mut row, [(0, dots[0].0, dots[0].1)]);

    let mut encoder = row.canvas.encoder();
    let Row { batch, frame, .. } = &mut row;
    let results = [
        batch.update(&mut encoder, frame, []),
        batch.update::<PaintParams>(&mut encoder, frame, []),
        batch.update(&mut encoder, frame, [borrowed(1)]),
        batch.update(&mut encoder, frame, vec![borrowed(2)]),
        batch.update(&mut encoder, frame, (3..4).map(borrowed)),
        batch.update(
            &mut encoder,
            frame,
            Some((4, dots[4].0, Box::new(dots[4].1))),
        ),
    ];
    assert!(results.iter().all(Result::is_ok));
    row.batch
        .render(&mut row.canvas.begin(&mut encoder, wgpu::Color::BLACK));
    assert_eq!(letters(&Picture::read(&row.canvas, encoder)), "gggggr");
}
