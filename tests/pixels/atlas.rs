//! A sprite sees only its own frame, and may draw beyond it by its padding.

use crate::rig::*;
use spritefx::{Filter, Sprite, Texture, Values};

pub type Placing = fn(Sprite) -> Sprite;

pub const PLACINGS: [Placing; 4] = [
    |sprite| sprite,
    |sprite| sprite.with_scale(2.37).with_rotation(0.6),
    |sprite| sprite.with_scale(0.41).with_flip(true, false),
    |sprite| sprite.with_size([61.3, 40.9]).with_flip(false, true),
];

/// The frame at 32,64 among opaque magenta.
pub fn hostile(frame: &Picture) -> Picture {
    let is_inside = |x: u32, y: u32| {
        (32..32 + frame.size[0]).contains(&x) && (64..64 + frame.size[1]).contains(&y)
    };
    Picture::from_fn([128, 128], |x, y| {
        if is_inside(x, y) {
            frame.at(x - 32, y - 64)
        } else {
            [255, 0, 255, 255]
        }
    })
}

/// Draws the frame alone and from a hostile atlas, and fails if they differ.
pub fn assert_unaware_of_neighbours(shot: &Shot, frame: &Picture, name: &str) {
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
        let alone = frame.texture(&shot.context, filter);
        let atlas = hostile(frame).texture(&shot.context, filter);
        let region = atlas.region(32, 64, frame.size[0], frame.size[1]).unwrap();
        for (index, place) in PLACINGS.into_iter().enumerate() {
            let expected = shot.sprites(&alone, &[place(shot.centered(alone.whole()))]);
            assert!(
                expected.pixels.iter().any(|pixel| pixel[3] > 0),
                "{name} draws nothing"
            );
            let differences = shot
                .sprites(&atlas, &[place(shot.centered(region))])
                .differences(&expected, 4);
            // The coordinates differ in their last bits, which can move a pixel across a texel's edge.
            assert!(
                differences <= if index == 0 { 0 } else { 4 },
                "{name}, {filter:?}, placing {index}: {differences} pixels"
            );
        }
    }
}

#[test]
fn no_kind_of_read_reaches_a_neighbour() {
    let frame = Picture::from_fn([32, 32], |x, y| [x as u8 * 4, 128 + y as u8 * 4, 0, 255]);
    for read in [
        COPY,
        "O = texture(iChannel0, U / iResolution.xy * 1.3 - .15);",
        "O = textureLod(iChannel0, U / iResolution.xy, 3.);",
        "O = textureOffset(iChannel0, U / iResolution.xy, ivec2(3, -3));",
        "O = texelFetch(iChannel0, ivec2(U) + ivec2(-2, 2), 0);",
        "O = texture(iChannel0, U / vec2(textureSize(iChannel0, 0)) + iChannelResolution[0].xy / 400.);",
        "vec4 read(sampler2D image, vec2 uv) { return texture(image, uv); }\nO = read(iChannel0, U / 30.);",
    ] {
        let shot = Shot::of(read, [100, 100]);
        assert_unaware_of_neighbours(&shot, &frame, read);
        let atlas = hostile(&frame).texture(&shot.context, Filter::Linear);
        let picture = shot.sprites(
            &atlas,
            &[PLACINGS[1](
                shot.centered(atlas.region(32, 64, 32, 32).unwrap()),
            )],
        );
        assert!(
            picture.pixels.iter().all(|pixel| pixel[2] == 0),
            "{read} shows magenta"
        );
    }
}

#[test]
fn a_frame_that_is_not_aligned_keeps_to_its_own_mip_levels() {
    let shot = Shot::of("O = textureLod(iChannel0, U / iResolution.xy, 4.);", [8, 8]);
    let picture = Picture::from_fn([16, 16], |x, y| {
        if (3..9).contains(&x) && (2..8).contains(&y) {
            GREEN
        } else {
            RED
        }
    });
    let atlas = picture.texture(&shot.context, Filter::Mipmap);
    assert!(
        shot.sprites(&atlas, &[shot.centered(atlas.region(3, 2, 6, 6).unwrap())])
            .pixels
            .iter()
            .all(|pixel| [GREEN, CLEAR].contains(pixel))
    );
}

#[test]
fn outside_the_frame_is_transparent_but_tiles_meet_without_a_seam() {
    let white = Picture::from_fn([4, 4], |_, _| WHITE);
    let shifted = Shot::of(
        "O = texture(iChannel0, U / iResolution.xy + vec2(.5, 0));",
        [4, 4],
    )
    .sprite(&white, Filter::Linear, |sprite| sprite);
    assert_eq!(shifted.pixels[..4], [WHITE, WHITE, CLEAR, CLEAR]);

    let shot = Shot::of(COPY, [20, 4]);
    let atlas = hostile(&white).texture(&shot.context, Filter::Linear);
    let tile = |index: u8| {
        Sprite::new(
            atlas.region(32, 64, 4, 4).unwrap(),
            [f32::from(index) * 6.5, 2.0],
        )
        .with_size([6.5, 6.5])
    };
    assert!(
        shot.sprites(&atlas, &[0, 1, 2, 3].map(tile))
            .pixels
            .iter()
            .all(|&pixel| pixel == WHITE)
    );
}

#[test]
fn pixel_art_half_a_pixel_off_the_grid_keeps_every_row() {
    let art = Picture::from_fn([15, 15], |x, y| [x as u8 * 17, y as u8 * 17, 0, 255]);
    for (read, flip) in [
        (COPY, false),
        (COPY, true),
        ("O = texture(iChannel0, (U + iMouse.xy) / 15.);", true),
    ] {
        let mut drawn = Shot::of(read, [20, 20])
            .sprite(&art, Filter::Nearest, |sprite| sprite.with_flip(flip, flip))
            .pixels;
        drawn.retain(|pixel| pixel[3] > 0);
        if flip {
            drawn.reverse();
        }
        assert_eq!(drawn, art.pixels);
    }
}

#[test]
fn padding_follows_each_sprites_own_values() {
    let shot = Shot::of(
        "uniform float uReach; // @param 0..8\n// @padding uReach + 1\nO = vec4(U.x < 0., 1, 0, 1);",
        [40, 20],
    );
    let atlas: Texture = Picture::corners().texture(&shot.context, Filter::Linear);
    let mut wide = Values::new(&shot.compiled.effect);
    wide.set("reach", "3.5").unwrap();
    assert_eq!(shot.compiled.padding(wide.words(), [2, 2]), [5, 5]);

    let canvas = spritefx::headless::Canvas::new(&shot.context, shot.frame.size).unwrap();
    let mut batch =
        spritefx::SpriteBatch::from_effect(&shot.context, &atlas, shot.compiled.effect.clone())
            .unwrap();
    let mut encoder = canvas.encoder();
    let sprites = [
        (Sprite::new(atlas.whole(), [10.0, 10.0]), &shot.values),
        (Sprite::new(atlas.whole(), [30.0, 10.0]), &wide),
    ];
    batch
        .prepare_values(&mut encoder, &shot.frame, &sprites)
        .unwrap();
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT));
    let picture = Picture::read(&canvas, encoder);
    let row: String = (0..40)
        .map(|x| match picture.at(x, 10) {
            CLEAR => '.',
            GREEN => 'g',
            _ => '-',
        })
        .collect();
    assert_eq!(row, "........-ggg............-----ggggggg....");
}
