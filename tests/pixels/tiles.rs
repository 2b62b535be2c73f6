//! Sprites that abut leave no gap and do not overlap, and pixel art stays crisp.

use crate::generated::dice::Dice;
use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{
    Camera, Dynamic, Filter, Frame, Region, Sprite, SpriteBatch, Target, Texture, Values,
};
use std::f32::consts::{FRAC_PI_2, TAU};

const FRAMES: u32 = 1000;
/// The side of a frame's viewport. A power of two would spare the camera all rounding.
const VIEWPORT: u32 = 44;
/// Frames are drawn side by side, this many to a row and to a column, and read back together.
const SHEET_CELLS: u32 = 5;

/// An effect that no analysis can prove to keep transparency, so that its quads stay whole.
const PLAIN_EFFECT: &str = "O = texture(iChannel0, U / iResolution.xy); O.a += iMouse.x;";
/// It reads its own spot, but the compiler cannot know that.
const COMPUTED: &str = "O = texture(iChannel0, (U + iMouse.xy) / iResolution.xy);";

/// A camera, and the sprites that it sees.
struct View {
    camera: Camera,
    sprites: Vec<Sprite>,
}

/// Draws each view over opaque black.
fn draw(shot: &Shot, atlas: &Texture, views: &[View]) -> Vec<Picture> {
    let canvas = Canvas::new(&shot.context, [SHEET_CELLS * VIEWPORT; 2]).unwrap();
    let corner = |cell: u32| [cell % SHEET_CELLS, cell / SHEET_CELLS].map(|at| at * VIEWPORT);
    let mut batches: Vec<SpriteBatch<Dynamic>> = (0..SHEET_CELLS * SHEET_CELLS)
        .map(|_| SpriteBatch::from_effect(&shot.context, atlas, shot.compiled.effect.clone()))
        .collect::<Result<_, _>>()
        .unwrap();
    let mut pictures = Vec::new();
    for views in views.chunks(batches.len()) {
        let mut encoder = canvas.encoder();
        for (batch, view) in batches.iter_mut().zip(views) {
            let frame = Frame {
                camera: view.camera,
                ..Frame::new([VIEWPORT; 2])
            };
            let sprites = view.sprites.iter().map(|&sprite| (sprite, &shot.values));
            let sprites: Vec<(Sprite, &Values)> = sprites.collect();
            batch
                .prepare_values(&mut encoder, &frame, &sprites)
                .unwrap();
        }
        let mut pass = canvas.begin(&mut encoder, wgpu::Color::BLACK);
        for (cell, batch) in (0..).zip(&batches[..views.len()]) {
            let [x, y] = corner(cell);
            let side = VIEWPORT as f32;
            pass.set_viewport(x as f32, y as f32, side, side, 0.0, 1.0);
            pass.set_scissor_rect(x, y, VIEWPORT, VIEWPORT);
            batch.render(&mut pass);
        }
        // On OpenGL, wgpu resolves samples only within the last scissor rectangle.
        pass.set_scissor_rect(0, 0, SHEET_CELLS * VIEWPORT, SHEET_CELLS * VIEWPORT);
        drop(pass);
        let sheet = Picture::read(&canvas, encoder);
        for [left, top] in (0..views.len() as u32).map(corner) {
            let mut pixels = Vec::new();
            for y in top..top + VIEWPORT {
                let start = (y * sheet.size[0] + left) as usize;
                pixels.extend_from_slice(&sheet.pixels[start..][..VIEWPORT as usize]);
            }
            pictures.push(Picture {
                size: [VIEWPORT; 2],
                pixels,
            });
        }
    }
    pictures
}

/// An atlas with this picture at an odd offset, among red, and with one clear texel far from it.
fn atlas_of(shot: &Shot, picture: &Picture, filter: Filter) -> (Texture, Region) {
    let [left, top] = [5, 3];
    let [width, height] = picture.size;
    let atlas = Picture::from_fn([width + 12, height + 9], |x, y| {
        if (left..left + width).contains(&x) && (top..top + height).contains(&y) {
            picture.at(x - left, y - top)
        } else if [x, y] == [0, 0] {
            CLEAR
        } else {
            RED
        }
    });
    let atlas = atlas.texture(&shot.context, filter);
    let region = atlas.region(left, top, width, height).unwrap();
    (atlas, region)
}

/// A random view of a map of one tile, which fills the viewport.
fn map_view(dice: &mut Dice, tile: Region, opacity: f32) -> View {
    let zoomed_out = dice.real(0.4, 1.0);
    let zoomed_in = dice.real(1.0, 3.0);
    let angle = dice.real(0.0, TAU);
    let zoom = dice.pick(&[1.1, 1.37, 2.2, 1.0, zoomed_out, zoomed_in]);
    let rotation = dice.pick(&[0.0, 0.0, 0.0, FRAC_PI_2, angle, angle]);
    let mut center = [(); 2].map(|()| dice.real(-500.0, 500.0));
    // At a whole zoom, this puts the tiles' edges through the centres of pixels.
    if dice.chance(0.1) {
        center = center.map(|at| at.round() + 0.5);
    }
    let size = tile.size().map(|side| side as f32);
    let radius = 0.75 * VIEWPORT as f32 / zoom;
    let [columns, rows] = [0, 1].map(|axis| {
        let cell = |at: f32| (at / size[axis]).floor() as i32;
        cell(center[axis] - radius)..=cell(center[axis] + radius)
    });
    let mut sprites = Vec::new();
    for row in rows {
        for column in columns.clone() {
            let position = [
                (column as f32 + 0.5) * size[0],
                (row as f32 + 0.5) * size[1],
            ];
            let sprite = Sprite::new(tile, position)
                .with_flip(dice.chance(0.2), dice.chance(0.2))
                .with_tint([1.0, 1.0, 1.0, opacity]);
            sprites.push(sprite);
        }
    }
    let camera = Camera::View {
        center,
        zoom,
        rotation,
    };
    View { camera, sprites }
}

/// Draws maps of green tiles in every setting, and fails if any pixel is not right.
fn assert_seamless(mut shot: Shot, opacity: f32, is_right: impl Fn([u8; 4]) -> bool) {
    let maps = [
        ([16, 16], FRAMES),
        ([15, 17], FRAMES / 10),
        ([21, 9], FRAMES / 10),
    ];
    let mut problems = Vec::new();
    for samples in [1, 4] {
        let target = Target::from(PLAIN).with_samples(samples);
        shot.context = shot.context.with_target(target);
        for filter in [Filter::Nearest, Filter::Linear] {
            for (size, frames) in maps {
                let (atlas, tile) = atlas_of(&shot, &Picture::from_fn(size, |_, _| GREEN), filter);
                let views: Vec<View> = (0..frames)
                    .map(|seed| map_view(&mut Dice::new(seed.into()), tile, opacity))
                    .collect();
                let mut wrong = Vec::new();
                for (picture, view) in draw(&shot, &atlas, &views).iter_mut().zip(&views) {
                    picture.pixels.dedup();
                    if let Some(&pixel) = picture.pixels.iter().find(|&&pixel| !is_right(pixel)) {
                        wrong.push((pixel, view.camera));
                    }
                }
                if let Some((pixel, camera)) = wrong.first() {
                    problems.push(format!(
                        "{size:?}, {filter:?}, {samples}x: {} of {frames} frames, \
                         such as {pixel:?} with {camera:?}",
                        wrong.len()
                    ));
                }
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

/// Tiles at half opacity: one sample of four in a gap is 32 levels darker, and under two tiles 16
/// lighter.
fn assert_covered_once(shot: Shot) {
    assert_seamless(shot, 0.5, |pixel| is_near(pixel, [0, 128, 0, 255], 2));
}

fn shot_of(text: &str) -> Shot {
    Shot::of(text, [VIEWPORT; 2])
}

fn shrinks(shot: &Shot) -> bool {
    let shader = shot.compiled.effect.sprite.as_ref();
    shader.unwrap().keeps_transparency
}

#[test]
fn plain_tiles_cover_each_pixel_once() {
    let shot = shot_of(PLAIN_EFFECT);
    assert!(!shrinks(&shot));
    assert_covered_once(shot);
}

#[test]
fn tiles_that_may_shrink_cover_each_pixel_once() {
    let shot = shot_of(COPY);
    assert!(shrinks(&shot));
    assert_covered_once(shot);
}

#[test]
fn tiles_that_read_at_a_computed_position_cover_each_pixel_once() {
    assert_covered_once(shot_of(COMPUTED));
}

/// Padded quads overlap by design. The outline is green too, so only a gap can show.
#[test]
fn padded_tiles_leave_no_gap() {
    for thickness in ["0", "1"] {
        let shot = shot_of("outline")
            .set("thickness", thickness)
            .set("color", "0,1,0,1");
        assert_seamless(shot, 1.0, |pixel| is_near(pixel, GREEN, 2));
    }
}

/// Whether the picture is the art alone, with every texel as a square of `zoom` pixels a side.
fn is_crisp(picture: &Picture, art: &Picture, zoom: u32, flip: [bool; 2]) -> bool {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let Some(first) = picture.pixels.iter().position(|&pixel| pixel != BLACK) else {
        return false;
    };
    let corner = [first as u32 % VIEWPORT, first as u32 / VIEWPORT];
    let texel = |axis: usize, pixel: u32| {
        let texel = pixel.checked_sub(corner[axis])? / zoom;
        let mirrored = (art.size[axis] - 1).checked_sub(texel)?;
        Some(if flip[axis] { mirrored } else { texel })
    };
    let expected = Picture::from_fn(picture.size, |x, y| match (texel(0, x), texel(1, y)) {
        (Some(x), Some(y)) => art.at(x, y),
        _ => BLACK,
    });
    *picture == expected
}

#[test]
fn pixel_art_at_whole_zooms_is_crisp() {
    const VIEWS: u64 = 400;
    let art = Picture::from_fn([9, 8], |x, y| [x as u8 * 28, y as u8 * 32, 255, 255]);
    let mut problems = Vec::new();
    let outline = shot_of("outline").set("thickness", "0");
    for (name, shot) in [
        ("plain", shot_of(PLAIN_EFFECT)),
        ("shrinking", shot_of(COPY)),
        ("computed", shot_of(COMPUTED)),
        ("padded", outline),
    ] {
        let (atlas, region) = atlas_of(&shot, &art, Filter::Nearest);
        let mut views = Vec::new();
        let mut settings = Vec::new();
        for seed in 0..VIEWS {
            let mut dice = Dice::new(seed);
            let zoom = dice.whole(1..=4);
            let flip = [(); 2].map(|()| dice.chance(0.5));
            let position = [(); 2].map(|()| dice.real(-200.0, 200.0).round());
            let center = position.map(|at| {
                let anywhere = dice.real(-1.0, 1.0);
                let pixels = dice.pick(&[anywhere, anywhere, -0.5, 0.0, 0.5]);
                at + pixels / zoom as f32
            });
            views.push(View {
                camera: Camera::looking_at(center, zoom as f32),
                sprites: vec![Sprite::new(region, position).with_flip(flip[0], flip[1])],
            });
            settings.push((zoom, flip));
        }
        for (index, picture) in draw(&shot, &atlas, &views).iter().enumerate() {
            let (zoom, flip) = settings[index];
            if !is_crisp(picture, &art, zoom, flip) {
                let camera = views[index].camera;
                problems.push(format!("{name}, flipped {flip:?}, {camera:?}"));
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn small_rotated_sprites_of_a_large_frame_show_no_neighbour() {
    const SPRITES: u64 = 3000;
    let art = Picture::from_fn([256, 256], |_, _| GREEN);
    let mut problems = Vec::new();
    for effect in [PLAIN_EFFECT, COPY, COMPUTED] {
        let shot = shot_of(effect);
        for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
            let (atlas, region) = atlas_of(&shot, &art, filter);
            let mut dice = Dice::new(0);
            let mut view = || {
                // One in each quarter of the viewport, so that none hides another.
                let sprites = [[1, 1], [3, 1], [1, 3], [3, 3]].map(|quarters| {
                    let position = quarters.map(|at| (at * VIEWPORT / 4) as f32);
                    Sprite::new(region, position.map(|at| at + dice.real(-0.5, 0.5)))
                        .with_size([16.0; 2])
                        .with_rotation(dice.real(0.0, TAU))
                });
                View {
                    camera: Camera::Screen,
                    sprites: sprites.into(),
                }
            };
            let views: Vec<View> = (0..SPRITES / 4).map(|_| view()).collect();
            let mut red = 0;
            for mut picture in draw(&shot, &atlas, &views) {
                assert_eq!(picture.at(VIEWPORT / 4, VIEWPORT / 4), GREEN);
                picture.pixels.retain(|pixel| pixel[0] > 0);
                red += picture.pixels.len();
            }
            if red > 0 {
                problems.push(format!("{red} red pixels with {filter:?} and `{effect}`"));
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}
