//! A sprite's own transform, z and bright tint.

use crate::rig::*;
use spritefx::effects::{Flash, FlashParams, Outline, OutlineParams};
use spritefx::headless::Canvas;
use spritefx::{
    Camera, Context, Filter, Frame, Sprite, SpriteBatch, SpriteList, SpriteMaterial, Target, YAxis,
};

const SIZE: [u32; 2] = [96, 96];
const SHEAR: [[f32; 2]; 3] = [[1.5, 0.25], [-0.75, 1.25], [40.3, 45.1]];

fn plain() -> FlashParams {
    FlashParams::default().with_amount(0.0)
}

#[test]
fn a_sprite_stays_small() {
    assert_eq!(size_of::<Sprite>(), 68);
}

#[test]
fn a_transform_maps_every_point_of_the_sprite() {
    let ramp = Picture::from_fn([16, 16], |x, y| [x as u8 * 16, y as u8 * 16, 255, 255]);
    let picture = Shot::of(COPY, SIZE).sprite(&ramp, Filter::Nearest, |sprite| {
        let sprite = sprite.with_position([2.0, -1.0]).with_scale(2.0);
        sprite.with_pivot([0.25, 0.5]).with_transform(SHEAR)
    });
    for (x, y) in [(0, 0), (15, 0), (0, 15), (15, 15), (6, 9)] {
        let local = [2.0 + 2.0 * (x as f32 - 3.5), -1.0 + 2.0 * (y as f32 - 7.5)];
        let [across, down] =
            [0, 1].map(|row| SHEAR[0][row] * local[0] + SHEAR[1][row] * local[1] + SHEAR[2][row]);
        assert_eq!(picture.at(across as u32, down as u32), ramp.at(x, y));
    }
}

#[test]
fn transforms_compose_and_equal_a_turn_a_scale_and_a_flip() {
    let text = "uniform vec2 world; // @input world_position
        uniform vec2 flipped; // @input flipped
        O = vec4(world.x / 96., flipped * .5 + U / 64., texture(iChannel0, U / 32.).a);";
    let up = [
        [0.02, 0.0, 0.0, 0.0],
        [0.0, 0.02, 0.0, 0.0],
        [0.0; 4],
        [-1.0, -1.0, 0.0, 1.0],
    ];
    for camera in [Camera::Screen, Camera::Matrix(up, YAxis::Up)] {
        let mut shot = Shot::new(effect(&[text, "ripple"]), SIZE);
        shot.frame.camera = camera;
        let (sin, cos) = 0.5_f32.sin_cos();
        let expected = shot.sprite(&Picture::wizard(), Filter::Linear, |sprite| {
            sprite
                .with_size([64.0, 48.0])
                .with_flip(true, false)
                .with_rotation(0.5)
        });
        let actual = shot.sprite(&Picture::wizard(), Filter::Linear, |sprite| {
            let scaled = [[-2.0, 0.0], [0.0, 1.5], [0.0, 0.0]];
            let turned = [[cos, sin], [-sin, cos], sprite.position];
            sprite
                .with_position([0.0, 0.0])
                .with_transform(scaled)
                .with_transform(turned)
        });
        assert!(actual.differences(&expected, 3) <= 2);
    }
}

#[test]
fn a_tint_may_pass_one() {
    let grey = Picture::from_fn([2, 2], |_, _| [2, 40, 100, 255]);
    let picture = Shot::of(COPY, [2, 2]).sprite(&grey, Filter::Nearest, |sprite| {
        sprite.with_tint([100.0, 2.5, 0.3, 7.0])
    });
    assert_eq!(picture.at(0, 0), [200, 100, 30, 255]);
}

#[test]
fn each_sprite_has_its_own_depth() {
    let depth = wgpu::DepthStencilState {
        format: wgpu::TextureFormat::Depth32Float,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    };
    let context = GPU.context(Target {
        depth_stencil: Some(depth),
        ..PLAIN.into()
    });
    let atlas = Picture::corners().texture(&context, Filter::Nearest);
    let sprite = |x: u32, y: u32, z: f32| {
        let sprite = Sprite::new(atlas.region(x, y, 1, 1).unwrap(), [0.5, 0.5]);
        (sprite.with_z(z), plain())
    };
    let mut batch = SpriteBatch::<Flash>::new(&context, &atlas);
    batch.set_depth(0.5);
    let sprites = [sprite(0, 0, 0.0), sprite(1, 0, -0.2), sprite(0, 1, 0.1)];
    let prepare = |batch: &mut SpriteBatch<Flash>, encoder: &mut _, frame: &_| {
        batch.prepare(encoder, frame, sprites).unwrap();
    };
    assert_eq!(
        paint(&context, [1, 1], &mut batch, prepare, SpriteBatch::render).at(0, 0),
        GREEN
    );
}

#[test]
fn a_z_outside_the_range_of_depths_still_draws() {
    for z in [-1.0, 240.0] {
        let shot = Shot::of(COPY, [2, 2]);
        let picture = shot.sprite(&Picture::corners(), Filter::Nearest, |it| it.with_z(z));
        assert_eq!(picture, Picture::corners());
    }
}

/// A row of sprites, of which those that `is_sheared` chooses have a transform and a bright tint.
fn row(atlas: &spritefx::Texture, is_sheared: impl Fn(usize) -> bool) -> Vec<Sprite> {
    let sprite = |index: usize| {
        let position = [
            (index % 20) as f32 * 4.1 + 8.0,
            (index / 20) as f32 * 5.3 + 8.0,
        ];
        let sprite = Sprite::new(atlas.whole(), [0.0, 0.0]).with_scale(0.3);
        if is_sheared(index) {
            sprite
                .with_transform([SHEAR[0], SHEAR[1], position])
                .with_tint([2.0, 1.0, 1.0, 1.0])
        } else {
            sprite.with_position(position)
        }
    };
    (0..300).map(sprite).collect()
}

fn prepared(context: &Context, batch: &mut SpriteBatch<Flash>, sprites: &[Sprite]) -> Picture {
    let prepare = |batch: &mut SpriteBatch<Flash>, encoder: &mut _, frame: &_| {
        batch
            .prepare(encoder, frame, sprites.iter().map(|&it| (it, plain())))
            .unwrap();
    };
    paint(context, SIZE, batch, prepare, SpriteBatch::render)
}

#[test]
fn updates_and_ranges_keep_each_sprites_extras() {
    for context in [context(), WEBGL2.context(PLAIN)] {
        let atlas = Picture::wizard().texture(&context, Filter::Nearest);
        let mut batch = SpriteBatch::<Flash>::new(&context, &atlas);
        let mut other = SpriteBatch::<Flash>::new(&context, &atlas);
        let mut before = row(&atlas, |_| false);
        prepared(&context, &mut batch, &before);
        for period in [290, 3, 7] {
            let after = row(&atlas, |index| index % period == 1);
            let changed = (0..after.len()).filter(|&index| before[index] != after[index]);
            let changes: Vec<_> = changed
                .map(|index| (index, after[index], plain()))
                .collect();
            // The first encoder is dropped.
            let mut encoder = Canvas::new(&context, SIZE).unwrap().encoder();
            batch
                .update(&mut encoder, &Frame::new(SIZE), changes)
                .unwrap();
            drop(encoder);
            let update = |batch: &mut SpriteBatch<Flash>, encoder: &mut _, frame: &_| {
                batch.update(encoder, frame, []).unwrap();
            };
            let part = paint(&context, SIZE, &mut batch, update, |batch, pass| {
                batch.render_range(pass, 50..);
            });
            assert_eq!(
                part.differences(&prepared(&context, &mut other, &after[50..]), 0),
                0
            );
            before = after;
        }
    }
}

#[test]
fn a_list_bounds_transformed_sprites() {
    let context = context();
    let atlas = Picture::wizard().texture(&context, Filter::Nearest);
    let flash = SpriteMaterial::<Flash>::new(&atlas);
    let outline = SpriteMaterial::<Outline>::new(&atlas);
    let mut list = SpriteList::new(&context);
    let mut dice = crate::generated::dice::Dice::new(1);
    for index in 0..60 {
        let axes = [(); 2].map(|()| [(); 2].map(|()| dice.real(-6.0, 6.0)));
        let position = [(); 2].map(|()| dice.real(0.0, 256.0));
        let sprite = Sprite::new(atlas.whole(), [0.0, 0.0])
            .with_scale(0.15)
            .with_pivot([1.5, -1.0]);
        let sprite = sprite
            .with_rotation(index as f32)
            .with_transform([axes[0], axes[1], position]);
        match index % 3 {
            0 => list.push(&flash, sprite, &FlashParams::default()),
            1 => list.push(&outline, sprite, &OutlineParams::default()),
            _ => list.push(&flash, Sprite::new(atlas.whole(), position), &plain()),
        }
        .unwrap();
    }
    let [(kept, kept_draws), (merged, merged_draws)] = [false, true].map(|reorders| {
        list.set_reordering(reorders);
        let prepare = |list: &mut SpriteList, encoder: &mut _, frame: &_| {
            list.prepare(encoder, frame).unwrap();
        };
        (
            paint(&context, [256, 256], &mut list, prepare, SpriteList::render),
            list.draw_count(),
        )
    });
    assert_eq!(merged.differences(&kept, 0), 0);
    assert!(
        merged_draws < kept_draws / 2,
        "{merged_draws} of {kept_draws}"
    );
}

#[test]
fn a_list_and_a_batch_draw_the_same_extras() {
    let context = context();
    let atlas = Picture::wizard().texture(&context, Filter::Nearest);
    let sprites = row(&atlas, |index| index % 3 == 1);
    let material = SpriteMaterial::<Flash>::new(&atlas);
    let prepare = |list: &mut SpriteList, encoder: &mut _, frame: &_| {
        for &sprite in &sprites {
            list.push(&material, sprite, &plain()).unwrap();
        }
        list.prepare(encoder, frame).unwrap();
    };
    let listed = paint(
        &context,
        SIZE,
        &mut SpriteList::new(&context),
        prepare,
        SpriteList::render,
    );
    let batched = prepared(&context, &mut SpriteBatch::new(&context, &atlas), &sprites);
    assert_eq!(listed.differences(&batched, 0), 0);
}
