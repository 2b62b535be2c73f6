//! Trimmed and rotated frames draw as their loose pictures do.

use crate::atlas::PLACINGS;
use crate::rig::*;
use image::{RgbaImage, imageops};
use spritefx::headless::Canvas;
use spritefx::{
    Alpha, Blend, Error, Filter, FullscreenPass, Packing, Region, Rotation, Sprite, SpriteBatch,
    Texture, TextureOptions,
};

pub const ROTATIONS: [Rotation; 3] = [
    Rotation::None,
    Rotation::Clockwise,
    Rotation::CounterClockwise,
];
const FILTERS: [Filter; 3] = [Filter::Nearest, Filter::Linear, Filter::Mipmap];
const MAGENTA: [u8; 4] = [255, 0, 255, 255];
/// The part of [`art`] that is not transparent black.
const KEPT: [u32; 4] = [5, 2, 13, 21];

/// One frame as a packer stores it, among opaque magenta with no gutter.
pub struct Packed {
    pub atlas: Picture,
    pub packing: Packing,
}

impl Packed {
    pub fn new(frame: &Picture, kept: [u32; 4], rotation: Rotation) -> Self {
        let [x, y] = [3, 1];
        let [left, top, width, height] = kept;
        let part = RgbaImage::from_fn(width, height, |x, y| frame.at(left + x, top + y).into());
        let stored = match rotation {
            Rotation::Clockwise => imageops::rotate90(&part),
            Rotation::CounterClockwise => imageops::rotate270(&part),
            _ => part,
        };
        let (width, height) = stored.dimensions();
        let atlas = Picture::from_fn([x + width + 2, y + height + 5], |column, row| {
            let texel = stored.get_pixel_checked(column.wrapping_sub(x), row.wrapping_sub(y));
            texel.map_or(MAGENTA, |texel| texel.0)
        });
        let packing = Packing::new(x, y, width, height)
            .with_rotation(rotation)
            .with_trim([left, top], frame.size);
        Self { atlas, packing }
    }
}

/// The picture with transparent black outside a rectangle.
pub fn trimmed(picture: &Picture, [left, top, width, height]: [u32; 4]) -> Picture {
    Picture::from_fn(picture.size, |x, y| {
        let is_kept = (left..left + width).contains(&x) && (top..top + height).contains(&y);
        if is_kept { picture.at(x, y) } else { CLEAR }
    })
}

/// A frame with no symmetry and no blue.
fn art(alpha: fn(u32, u32) -> u8) -> Picture {
    let texel = |x, y| [x as u8 * 10, 250 - y as u8 * 9, 0, alpha(x, y)];
    trimmed(&Picture::from_fn([24, 26], texel), KEPT)
}

fn opaque() -> Picture {
    art(|_, _| 255)
}

fn cut_out() -> Picture {
    art(|x, y| if x + y < 14 || x == 11 { 0 } else { 255 })
}

fn translucent() -> Picture {
    art(|x, y| (x * 7 + y * 5) as u8)
}

/// Draws on grey, so that a colour counts for as much as it shows, and sprites shrink.
fn blended(stages: &[&str]) -> Shot {
    Shot {
        blend: Blend::Alpha,
        clear: wgpu::Color {
            r: 0.2,
            g: 0.2,
            b: 0.0,
            a: 1.0,
        },
        ..Shot::new(effect(stages), [160, 160])
    }
}

/// The frame by each placing, in a quarter of the picture each.
fn placed(shot: &Shot, atlas: &Texture, region: Region) -> Picture {
    let centers = [[40.0, 40.0], [120.0, 40.0], [40.0, 120.0], [120.0, 120.0]];
    let sprites = [0, 1, 2, 3].map(|index| PLACINGS[index](Sprite::new(region, centers[index])));
    let picture = shot.sprites(atlas, &sprites);
    let is_blank = picture
        .pixels
        .iter()
        .all(|&pixel| pixel == picture.at(0, 0));
    assert!(!is_blank, "nothing was drawn");
    picture
}

fn assert_packed_draws_as_loose(shot: &Shot, frame: &Picture, options: TextureOptions, name: &str) {
    let loose = frame.texture(&shot.context, options);
    let expected = placed(shot, &loose, loose.whole());
    for rotation in ROTATIONS {
        let packed = Packed::new(frame, KEPT, rotation);
        let atlas = packed.atlas.texture(&shot.context, options);
        let region = atlas.packed_region(packed.packing).unwrap();
        let wrong = placed(shot, &atlas, region).differences(&expected, 2);
        assert_eq!(wrong, 0, "{name}, {rotation:?}, {options:?}");
    }
}

#[test]
fn every_kind_of_read_sees_the_upright_untrimmed_frame() {
    for read in [
        COPY,
        "O = texture(iChannel0, U / iResolution.xy * 1.3 - .15);",
        "O = textureLod(iChannel0, U / iResolution.xy, 1.5);",
        "O = texelFetch(iChannel0, ivec2(U) + ivec2(-2, 2), 0);",
        "O = texelFetch(iChannel0, ivec2(U) / 2, 1);",
        "O = vec4(texture(iChannel0, (floor(U) + .8) / iResolution.xy).rgb, 1);",
        "O = vec4(vec2(textureSize(iChannel0, 0)) / 40., iChannelResolution[0].y / 40., 1);",
    ] {
        let shot = blended(&[read]);
        for filter in FILTERS {
            assert_packed_draws_as_loose(&shot, &translucent(), filter.into(), read);
        }
    }
}

#[test]
fn padding_and_shrinking_follow_the_untrimmed_frame() {
    for stack in [&["outline"][..], &["glow"], &["dissolve", "flash"]] {
        let shot = blended(stack);
        for filter in FILTERS {
            for frame in [opaque(), cut_out()] {
                assert_packed_draws_as_loose(&shot, &frame, filter.into(), stack[0]);
            }
        }
    }
}

#[test]
fn premultiplied_frames_fade_into_what_was_trimmed() {
    let mut frame = translucent();
    for texel in &mut frame.pixels {
        for part in 0..3 {
            texel[part] = (u32::from(texel[part]) * u32::from(texel[3]) / 255) as u8;
        }
    }
    for filter in FILTERS {
        let options = TextureOptions {
            alpha: Alpha::Premultiplied,
            ..filter.into()
        };
        assert_packed_draws_as_loose(&blended(&[COPY]), &frame, options, "premultiplied");
    }
}

#[test]
fn frames_of_the_programs_own_srgb_texture_may_be_packed() {
    let shot = blended(&[COPY]);
    let wrap = |picture: &Picture| {
        let context = GPU.context(wgpu::TextureFormat::Rgba8UnormSrgb);
        let canvas = Canvas::new(&context, picture.size).unwrap();
        let copy = Shot::of(COPY, picture.size).with(0, picture, Filter::Nearest);
        let mut pass = FullscreenPass::from_effect(&context, copy.compiled.effect.clone());
        pass.set_blend(Blend::Replace);
        pass.set_texture_at(0, &copy.textures[0].1).unwrap();
        let mut encoder = canvas.encoder();
        let prepared = pass.prepare_values(&mut encoder, &copy.frame, &copy.values);
        prepared.unwrap();
        pass.render(&mut canvas.begin(&mut encoder, copy.clear));
        canvas.submit(encoder).unwrap();
        Texture::from_wgpu(&shot.context, canvas.texture(), Filter::Linear).unwrap()
    };
    let loose = wrap(&translucent());
    let expected = placed(&shot, &loose, loose.whole());
    let packed = Packed::new(&translucent(), KEPT, Rotation::CounterClockwise);
    let atlas = wrap(&packed.atlas);
    let region = atlas.packed_region(packed.packing).unwrap();
    assert_eq!(placed(&shot, &atlas, region).differences(&expected, 2), 0);
}

#[test]
fn many_frames_wider_than_their_atlas_unpack_without_overlapping() {
    let mut shot = blended(&[COPY]);
    shot.context = WEBGL2.context(PLAIN);
    let packed = Packed::new(&translucent(), KEPT, Rotation::Clockwise);
    let atlas = packed.atlas.texture(&shot.context, Filter::Mipmap);
    // They fill more than one column of the copy.
    let sizes = (0..60).map(|index| [40 + index % 7 * 3, 60 + index]);
    let region = |size| atlas.packed_region(packed.packing.with_trim([5, 2], size));
    let regions: Vec<Region> = sizes.map(|size| region(size).unwrap()).collect();
    let art = translucent();
    for region in regions {
        let texel = |x: u32, y: u32| art.at(x.min(art.size[0] - 1), y.min(art.size[1] - 1));
        let loose = Picture::from_fn(region.size(), texel).texture(&shot.context, Filter::Mipmap);
        let draw =
            |texture, region| shot.sprites(texture, &[shot.centered(region).with_scale(0.3)]);
        let expected = draw(&loose, loose.whole());
        assert_eq!(draw(&atlas, region).differences(&expected, 2), 0);
    }
}

#[test]
fn plain_regions_stay_right_when_a_packed_one_joins_a_batch_that_is_drawing() {
    let shot = blended(&[COPY]);
    let packed = Packed::new(&cut_out(), KEPT, Rotation::Clockwise);
    for filter in FILTERS {
        let atlas = packed.atlas.texture(&shot.context, filter);
        // More than one row of the table.
        let texel = |index: u32| atlas.region(index % 20, index / 20, 2, 2).unwrap();
        let regions: Vec<Region> = (0..300).map(texel).collect();
        let plain = regions[regions.len() - 1];
        let sprites = [plain, atlas.whole()].map(|region| PLACINGS[1](shot.centered(region)));
        let before = sprites.map(|sprite| shot.sprites(&atlas, &[sprite]));

        let effect = shot.compiled.effect.clone();
        let mut batch = SpriteBatch::from_effect(&shot.context, &atlas, effect).unwrap();
        let canvas = Canvas::new(&shot.context, shot.frame.size).unwrap();
        let mut draw = |sprite| {
            let mut encoder = canvas.encoder();
            let sprites = [(sprite, &shot.values)];
            let prepared = batch.prepare_values(&mut encoder, &shot.frame, &sprites);
            prepared.unwrap();
            batch.render(&mut canvas.begin(&mut encoder, shot.clear));
            Picture::read(&canvas, encoder)
        };
        draw(sprites[0]);
        let region = atlas.packed_region(packed.packing).unwrap();
        let loose = cut_out().texture(&shot.context, filter);
        let expected = shot.sprites(&loose, &[shot.centered(loose.whole())]);
        assert_eq!(draw(shot.centered(region)).differences(&expected, 2), 0);
        for (sprite, before) in sprites.into_iter().zip(before) {
            assert_eq!(draw(sprite).differences(&before, 2), 0, "{filter:?}");
        }
    }
}

#[test]
fn a_frame_too_large_to_unpack_uses_the_levels_of_the_atlas_and_shows_no_neighbour() {
    let mut shot = blended(&["O = textureLod(iChannel0, U / iResolution.xy, iSeed * 4.);"]);
    shot.context = WEBGL2.context(PLAIN);
    let frame = opaque();
    for rotation in ROTATIONS {
        let packed = Packed::new(&frame, KEPT, rotation);
        let atlas = packed.atlas.texture(&shot.context, Filter::Mipmap);
        let huge = packed.packing.with_trim([0, 0], [3000, 3000]);
        atlas.packed_region(huge).unwrap();
        let region = atlas.packed_region(packed.packing).unwrap();
        let loose = frame.texture(&shot.context, Filter::Mipmap);
        let finest = placed(&shot, &loose, loose.whole());
        assert_eq!(placed(&shot, &atlas, region).differences(&finest, 2), 0);

        let coarse = shot.sprites(&atlas, &[shot.centered(region).with_seed(2)]);
        let exact = shot.sprites(&loose, &[shot.centered(loose.whole()).with_seed(2)]);
        assert!(coarse.pixels.iter().all(|pixel| pixel[2] == 0));
        assert_eq!(coarse.differences(&exact, 64), 0, "{rotation:?}");
    }
}

#[test]
fn the_most_parameters_fit_webgl2_with_packed_frames() {
    let text = "uniform vec4 uWords[12]; // @param\n\
        O = texture(iChannel0, U / iResolution.xy) + uWords[int(U.x + iTime + iSeed) % 12];";
    let mut shot = blended(&[text]);
    shot.context = WEBGL2.context(PLAIN);
    assert_eq!(shot.compiled.effect.sprite_words.len(), 48);
    assert_packed_draws_as_loose(&shot, &cut_out(), Filter::Linear.into(), "48 words");
}

#[test]
fn equal_packings_are_one_region_and_bad_ones_are_refused() {
    let atlas = opaque().texture(&context(), Filter::Linear);
    let plain = Packing::new(2, 3, 8, 4);
    let untrimmed = atlas.packed_region(plain.with_trim([0, 0], [8, 4]));
    assert_eq!(untrimmed, atlas.region(2, 3, 8, 4));
    let turned = plain.with_rotation(Rotation::Clockwise);
    assert_eq!(atlas.packed_region(turned).unwrap().size(), [4, 8]);
    assert_ne!(atlas.packed_region(turned), untrimmed);

    let refusal = |packing| atlas.packed_region(packing).unwrap_err();
    assert_eq!(
        refusal(turned.with_trim([1, 0], [8, 4])).to_string(),
        "the trimmed rectangle 1,0,4,8 reaches outside its 8x4 frame"
    );
    let far = plain.with_trim([u32::MAX, 0], [u32::MAX, 4]);
    assert!(matches!(refusal(far), Error::BadSize { .. }));
    let outside = Packing::new(20, 0, 8, 4).with_trim([0, 0], [9, 9]);
    assert!(matches!(refusal(outside), Error::BadRegion { .. }));
}
