//! Tiled and nine-slice sprites.

use crate::rig::*;
use crate::sheets::{Packed, trimmed};
use spritefx::{Error, Fill, Filter, Rotation, Slices, Sprite};

const VIEWPORT: [u32; 2] = [160, 128];
const BORDERS: [u32; 4] = [3, 5, 4, 2];

/// The picture of a frame whose sides and centre are tiled texel for texel.
pub fn assembled(frame: &Picture, borders: [u32; 4], size: [u32; 2]) -> Picture {
    let source = |axis: usize, at: u32| {
        let [first, last] = [borders[axis], borders[axis + 2]];
        if at < first {
            at
        } else if at >= size[axis] - last {
            frame.size[axis] - (size[axis] - at)
        } else {
            first + (at - first) % (frame.size[axis] - first - last)
        }
    };
    Picture::from_fn(size, |x, y| frame.at(source(0, x), source(1, y)))
}

pub fn tiles(borders: [u32; 4]) -> Slices {
    Slices::new(borders)
        .with_sides(Fill::Tile(1.0))
        .with_center(Fill::Tile(1.0))
}

/// Every texel has its own colour, and the corners are clear.
fn panel() -> Picture {
    Picture::from_fn([16, 14], |x, y| {
        let is_corner = x.min(15 - x) + y.min(13 - y) < 2;
        [
            x as u8 * 16,
            y as u8 * 18,
            ((x + y) % 2) as u8 * 200,
            if is_corner { 0 } else { 255 },
        ]
    })
}

fn sliced(
    shot: &Shot,
    (frame, filter): (&Picture, Filter),
    slices: Slices,
    place: impl Fn(Sprite) -> Sprite,
) -> Picture {
    let atlas = frame.texture(&shot.context, filter);
    let region = atlas.sliced_region(atlas.whole(), slices).unwrap();
    shot.sprites(&atlas, &[place(shot.centered(region))])
}

#[test]
fn an_effect_sees_one_picture_of_the_whole_size() {
    let fetch = "O = texelFetch(iChannel0, textureSize(iChannel0, 0) - 1 - ivec2(U), 0);";
    let whole = assembled(&panel(), BORDERS, [41, 30]);
    for stages in [
        &[COPY][..],
        &["ripple", "dissolve"],
        &["dissolve", "ripple"],
        &["outline"],
        &[fetch],
    ] {
        let shot = Shot::new(effect(stages), VIEWPORT);
        for filter in [Filter::Nearest, Filter::Linear] {
            let slices = tiles(BORDERS).with_corner_scale(3.0);
            let slices = slices
                .with_sides(Fill::Tile(3.0))
                .with_center(Fill::Tile(3.0));
            let place = |sprite: Sprite| {
                sprite
                    .with_size([123.0, 90.0])
                    .with_flip(true, false)
                    .with_position([80.2, 64.3])
            };
            let actual = sliced(&shot, (&panel(), filter), slices, place);
            let differences = actual.differences(&shot.sprite(&whole, filter, place), 3);
            // A read on the border of a texel may round either way.
            assert!(
                differences <= 4,
                "{differences} for {stages:?} with {filter:?}"
            );
        }
    }
}

#[test]
fn each_size_has_its_own_picture_in_scratch_space() {
    let shot = Shot::new(effect(&["dissolve", "ripple"]), VIEWPORT)
        .set("dissolve.amount", "0")
        .set("ripple.height", "0");
    assert!(!shot.compiled.effect.scratch.is_empty());
    let solid = Picture::from_fn([16, 14], |x, _| if x < 12 { GREEN } else { RED });
    let atlas = solid.texture(&shot.context, Filter::Nearest);
    let region = atlas.sliced_region(atlas.whole(), Slices::new(BORDERS).with_corner_scale(2.0));
    let sprite = Sprite::new(region.unwrap(), [0.0; 2]).with_pivot([0.0; 2]);
    let sprites = [
        sprite.with_size([100.0, 40.0]),
        sprite.with_size([141.5, 41.5]).with_position([0.0, 50.0]),
    ];
    let picture = shot.sprites(&atlas, &sprites);
    assert_eq!(
        [picture.at(91, 39), picture.at(92, 0), picture.at(100, 0)],
        [GREEN, RED, CLEAR]
    );
    assert_eq!(
        [
            picture.at(130, 50),
            picture.at(140, 90),
            picture.at(142, 70)
        ],
        [GREEN, RED, CLEAR]
    );
}

#[test]
fn a_packed_frame_is_sliced_as_the_loose_one() {
    let kept = [1, 2, 14, 11];
    let packed = Packed::new(&panel(), kept, Rotation::CounterClockwise);
    let shot = Shot::of(COPY, VIEWPORT);
    let slices = Slices::new(BORDERS)
        .with_corner_scale(2.5)
        .with_sides(Fill::Tile(0.7));
    let place = |sprite: Sprite| sprite.with_size([141.0, 100.0]);
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
        let atlas = packed.atlas.texture(&shot.context, filter);
        let region = atlas.packed_region(packed.packing).unwrap();
        let region = atlas.sliced_region(region, slices).unwrap();
        let actual = shot.sprites(&atlas, &[place(shot.centered(region))]);
        let expected = sliced(&shot, (&trimmed(&panel(), kept), filter), slices, place);
        assert_eq!(actual.differences(&expected, 3), 0, "{filter:?}");
    }
}

#[test]
fn sides_stretch_and_corners_keep_their_scale_until_there_is_no_room() {
    let shot = Shot::of(COPY, VIEWPORT);
    let art = panel();
    let draw = |slices: Slices, size: [f32; 2]| {
        sliced(&shot, (&art, Filter::Nearest), slices, |sprite| {
            sprite
                .with_size(size)
                .with_pivot([0.0, 0.0])
                .with_position([0.0, 0.0])
        })
    };
    // The centre's 9 by 7 texels are each 10 by 8 pixels.
    let large = draw(Slices::new(BORDERS).with_corner_scale(2.0), [104.0, 70.0]);
    for (pixel, texel) in [
        ([5, 9], [2, 4]),
        ([6, 10], [3, 5]),
        ([16, 17], [4, 5]),
        ([96, 66], [12, 12]),
    ] {
        assert_eq!(large.at(pixel[0], pixel[1]), art.at(texel[0], texel[1]));
    }
    // Only three times the frame's height is left, so corners are three pixels to a texel.
    let low = draw(Slices::new(BORDERS).with_corner_scale(8.0), [111.0, 42.0]);
    assert_eq!([low.at(8, 14), low.at(9, 15)], [art.at(2, 4), art.at(3, 5)]);
    // Tiles along x, and a stretch along y.
    let fence = draw(Slices::tiled([true, false], 2.0), [100.0, 70.0]);
    assert_eq!(
        [fence.at(32 + 9, 12), fence.at(99, 30)],
        [art.at(4, 2), art.at(1, 6)]
    );
    // A tile that is larger than its space shrinks to fit.
    let squeezed = draw(Slices::tiled([true, true], 4.0), [32.0, 112.0]);
    assert_eq!(
        [squeezed.at(31, 20), squeezed.at(9, 56 + 9)],
        [art.at(15, 5), art.at(4, 2)]
    );
}

#[test]
fn no_filter_shows_a_seam_between_tiles() {
    let is_centre = |at: u32| (7..39).contains(&at);
    let art = Picture::from_fn([45, 45], |x, y| {
        if is_centre(x) && is_centre(y) {
            GREEN
        } else {
            RED
        }
    });
    let shot = Shot::of(COPY, VIEWPORT);
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
        for zoom in [0.15, 0.4, 1.0, 2.3] {
            let picture = sliced(&shot, (&art, filter), tiles([7, 7, 6, 6]), |sprite| {
                let turned = [
                    [0.8 * zoom, 0.6 * zoom],
                    [-0.6 * zoom, 0.8 * zoom],
                    [80.0, 64.0],
                ];
                sprite
                    .with_position([0.0, 0.0])
                    .with_size([1700.0; 2])
                    .with_transform(turned)
            });
            let wrong = picture
                .pixels
                .iter()
                .filter(|pixel| !is_near(**pixel, GREEN, 1));
            assert_eq!(wrong.count(), 0, "{filter:?} at {zoom}");
        }
    }
}

#[test]
fn small_tiles_take_the_mip_levels_of_the_whole_picture() {
    let art = Picture::from_fn([16, 16], |x, y| [x as u8 * 16, (y % 2) as u8 * 255, 0, 255]);
    let whole = assembled(&art, [0; 4], [256, 128]);
    let shot = Shot::of(COPY, VIEWPORT);
    let place = |sprite: Sprite| sprite.with_size([256.0 * 0.3, 128.0 * 0.3]);
    let actual = sliced(
        &shot,
        (&art, Filter::Mipmap),
        Slices::tiled([true; 2], 0.3),
        place,
    );
    assert_eq!(
        actual.differences(&shot.sprite(&whole, Filter::Mipmap, place), 3),
        0
    );
}

#[test]
fn bad_slices_are_refused_and_equal_ones_share_a_region() {
    let atlas = panel().texture(&context(), Filter::Linear);
    let slice = |slices: Slices| atlas.sliced_region(atlas.whole(), slices);
    let message = |slices: Slices| slice(slices).unwrap_err().to_string();
    assert!(message(Slices::new([8, 0, 8, 0])).contains("leave no centre in a 16x14 frame"));
    assert!(message(Slices::new([0, u32::MAX, 0, 2])).contains("no centre"));
    assert!(message(Slices::tiled([true; 2], 0.0)).contains("not 0"));
    assert!(message(Slices::new([1; 4]).with_sides(Fill::Tile(f32::NAN))).contains("not NaN"));
    assert_eq!(slice(tiles(BORDERS)), slice(tiles(BORDERS)));
    let other = panel().texture(&context(), Filter::Linear);
    assert_eq!(
        other.sliced_region(atlas.whole(), tiles(BORDERS)),
        Err(Error::ForeignRegion)
    );
}
