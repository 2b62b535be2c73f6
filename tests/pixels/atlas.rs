//! A sprite sees only its own frame, and may draw beyond it by its padding.

use crate::rig::*;
use spritefx::headless::Gpu;
use spritefx::{Context, Filter, Sprite, Texture, Values};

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
pub const FILTERS: [Filter; 3] = [Filter::Nearest, Filter::Linear, Filter::Mipmap];

pub fn assert_unaware_of_neighbours(shot: &Shot, frame: &Picture, name: &str) {
    assert_unaware_under(&FILTERS, shot, frame, name);
}

pub fn assert_unaware_under(filters: &[Filter], shot: &Shot, frame: &Picture, name: &str) {
    for &filter in filters {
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
            // The coordinates' last bits differ, which can move a pixel across a texel's edge.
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
        "O = texture(iChannel0, U / vec2(textureSize(iChannel0, 0)) \
         + iChannelResolution[0].xy / 400.);",
        "vec4 read(sampler2D image, vec2 uv) { return texture(image, uv); }\n\
         O = read(iChannel0, U / 30.);",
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
        "uniform float uReach; // @param 0..8\n// @padding uReach + 1\n\
         O = vec4(U.x < 0., 1, 0, 1);",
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

fn noise(size: [u32; 2]) -> Picture {
    let mut random = fastrand::Rng::with_seed(7);
    let pixels = (0..size[0] * size[1]).map(|_| [random.u8(..), random.u8(..), 0, 255]);
    Picture {
        size,
        pixels: pixels.collect(),
    }
}

fn crop(picture: &Picture, [left, top, width, height]: [u32; 4]) -> Picture {
    Picture::from_fn([width, height], |x, y| picture.at(left + x, top + y))
}

/// Makes the frames one after another, and draws each, shrunk, from the atlas and as a loose
/// picture. Then does so again, as later frames must leave earlier ones alone.
fn assert_mips_match_loose_pictures(context: &Context, sheet: &Picture, frames: &[[u32; 4]]) {
    let shot = Shot {
        context: context.clone(),
        ..Shot::of(COPY, [8, 8])
    };
    let atlas = sheet.texture(context, Filter::Mipmap);
    for &rect @ [x, y, width, height] in frames.iter().chain(frames) {
        let shrink = |sprite: Sprite| sprite.with_size([8.0, 8.0]);
        let loose = shot.sprite(&crop(sheet, rect), Filter::Mipmap, shrink);
        let sprite = shrink(shot.centered(atlas.region(x, y, width, height).unwrap()));
        let differences = shot.sprites(&atlas, &[sprite]).differences(&loose, 2);
        assert_eq!(differences, 0, "{rect:?}");
    }
}

#[test]
fn mipmapped_frames_at_any_offset_and_size_draw_as_the_loose_picture() {
    let frames = [[3, 5, 128, 128], [131, 1, 127, 127], [1, 133, 90, 37]];
    assert_mips_match_loose_pictures(&context(), &noise([259, 171]), &frames);
}

#[test]
fn mipmapped_frames_may_overlap_each_other_and_the_whole_texture() {
    let frames = [
        [0, 0, 128, 128],
        [64, 0, 64, 64],
        [3, 5, 77, 60],
        [4, 5, 77, 60],
        [20, 31, 101, 97],
        [0, 1, 128, 127],
    ];
    assert_mips_match_loose_pictures(&context(), &noise([128, 128]), &frames);
    assert_mips_match_loose_pictures(&context(), &noise([128, 128]), &frames[2..]);
}

#[test]
fn frames_made_all_at_once_have_their_own_mip_levels_too() {
    let shot = Shot::of(COPY, [10, 10]);
    let sheet = Picture::from_fn([71, 71], |x, y| {
        // The gutters are blue, and so are the middle four of each frame's 36 texels.
        let is_gutter = x % 7 == 0 || y % 7 == 0;
        let is_middle = matches!((x % 7, y % 7), (3 | 4, 3 | 4));
        let blue = if is_gutter || is_middle { 180 } else { 0 };
        [(x / 7 * 20) as u8, (y / 7 * 20) as u8, blue, 255]
    });
    let atlas = sheet.texture(&shot.context, Filter::Mipmap);
    let dot = |sprite: Sprite| sprite.with_size([1.0, 1.0]);
    let tile = |index: u32| {
        let [x, y] = [index % 10, index / 10];
        let region = atlas.region(x * 7 + 1, y * 7 + 1, 6, 6).unwrap();
        dot(Sprite::new(region, [x as f32 + 0.5, y as f32 + 0.5]))
    };
    let picture = shot.sprites(&atlas, &(0..100).map(tile).collect::<Vec<_>>());
    let expected = Picture::from_fn([10, 10], |x, y| [x as u8 * 20, y as u8 * 20, 20, 255]);
    assert_eq!(picture.differences(&expected, 2), 0);
}

#[test]
fn frames_with_their_own_mip_levels_leave_the_texture_whole_on_another_channel() {
    let sheet = noise([64, 64]);
    let read = "O = vec4(textureLod(iChannel1, U / iResolution.xy, 3.).rg, \
                iChannelResolution[1].x / 255., texture(iChannel0, U / iResolution.xy).a);";
    let draw = |is_same_texture: bool| {
        let mut shot = Shot::of(read, [21, 21]).with(1, &sheet, Filter::Mipmap);
        let atlas = sheet.texture(&shot.context, Filter::Mipmap);
        if is_same_texture {
            shot.textures[0].1 = atlas.clone();
        }
        atlas.region(5, 5, 40, 40).unwrap();
        let sprite = shot.centered(atlas.region(9, 7, 21, 21).unwrap());
        shot.sprites(&atlas, &[sprite])
    };
    assert_eq!(draw(true).at(10, 10)[2..], [64, 255]);
    assert_eq!(draw(true), draw(false));
}

#[test]
fn overlapping_frames_still_draw_when_there_is_no_room_to_copy_them() {
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 256,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let gpu = Gpu::open(|_| (limits, wgpu::Features::empty())).unwrap();
    let shot = Shot {
        context: gpu.context(PLAIN),
        ..Shot::of(COPY, [200, 200])
    };
    let sheet = noise([220, 220]);
    let atlas = sheet.texture(&shot.context, Filter::Mipmap);
    for offset in [1, 3, 1] {
        let region = atlas.region(offset, offset, 200, 200).unwrap();
        let picture = shot.sprites(&atlas, &[shot.centered(region)]);
        let expected = crop(&sheet, [offset, offset, 200, 200]);
        assert_eq!(picture.differences(&expected, 3), 0);
    }
}
