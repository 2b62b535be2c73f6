//! Textures of every kind read the same on every back end.

use crate::rig::*;
use spritefx::describe::Dimension;
use spritefx::effects::{Flash, FlashParams, FlashTexture};
use spritefx::headless::Canvas;
use spritefx::{Blend, Error, Filter, Frame, Sprite, SpriteBatch, Texture};

/// Square layers whose red is ten times their index.
fn layers(shot: &Shot, dimension: Dimension, count: u32, filter: Filter) -> Texture {
    let layer = |index: u32| [[index as u8 * 10, 0, 0, 255]; 4];
    let texels: Vec<_> = (0..count).flat_map(layer).collect();
    let size = [2, 2, count];
    Texture::from_layers(
        &shot.context,
        dimension,
        size,
        texels.as_flattened(),
        filter,
    )
    .unwrap()
}

#[test]
fn arrays_and_volumes_of_any_number_of_square_layers_are_read() {
    let array = "uniform sampler2DArray iChannel1;\n\
                 O = textureLod(iChannel1, vec3(.5, .5, floor(U.x)), 1.);";
    let volume = "uniform sampler3D iChannel1;\n\
                  O = textureLod(iChannel1, vec3(.5, .5, U.x / iChannelResolution[1].z), 0.);";
    for (read, dimension) in [(array, Dimension::D2Array), (volume, Dimension::D3)] {
        let mut shot = Shot::of(read, [20, 1]);
        for count in [1, 2, 5, 6, 7, 12, 18] {
            for filter in [Filter::Nearest, Filter::Mipmap] {
                shot.textures = vec![(1, layers(&shot, dimension, count, filter))];
                let last = count as u8 - 1;
                let pixel = |x: u32, _| [last.min(x as u8) * 10, 0, 0, 255];
                let differences = shot
                    .fullscreen()
                    .differences(&Picture::from_fn([20, 1], pixel), 1);
                assert_eq!(differences, 0, "{count} layers, {dimension:?}, {filter:?}");
            }
        }
    }
}

#[test]
fn an_array_has_the_layers_that_it_was_given() {
    let read = "uniform sampler2DArray iChannel1;\n\
                int count = textureSize(iChannel1, 0).z;\n\
                float past_the_end = texelFetch(iChannel1, ivec3(0, 0, count), 0).a;\n\
                O = vec4(float(count) / 255., past_the_end, 0, 1);";
    let mut shot = Shot::of(read, [1, 1]);
    for count in [1, 2, 6, 7, 12] {
        let texture = layers(&shot, Dimension::D2Array, count, Filter::Nearest);
        shot.textures = vec![(1, texture)];
        assert_eq!(shot.fullscreen().pixels, [[count as u8, 0, 0, 255]]);
    }
}

#[test]
fn a_texture_read_as_another_kind_is_right_or_refused() {
    let read = "uniform sampler2DArray iChannel1;\nO = texture(iChannel1, vec3(.5, .5, 4));";
    let mut shot = Shot::of(read, [1, 1]);
    let cube = layers(&shot, Dimension::Cube, 6, Filter::Nearest);
    if GPU.adapter.get_info().backend == wgpu::Backend::Gl {
        let effect = shot.compiled.effect;
        let mut pass = spritefx::FullscreenPass::from_effect(&shot.context, effect);
        pass.set_texture_at(1, &cube).unwrap();
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        let result = pass.prepare_values(&mut encoder, &shot.frame, &shot.values);
        assert!(matches!(result, Err(Error::UnsuitableTexture(_))));
    } else {
        shot.textures.push((1, cube));
        assert_eq!(shot.fullscreen().pixels, [[40, 0, 0, 255]]);
    }
}

#[test]
fn one_texture_keeps_each_channels_own_filter() {
    let checks = Picture::from_fn([8, 8], |x, y| [(x + y) as u8 % 2 * 200, 0, 0, 255]);
    // A quarter of the way from a dark texel's centre to a lit one's, and the mean of them all.
    let filters = [("nearest", 0), ("linear", 50), ("mipmap", 100)];
    for [first, second] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
        let [(first, red), (second, green)] = [filters[first], filters[second]];
        let text = format!(
            "// @channel1 {first}\n// @channel2 {second}\n\
             vec2 at = vec2(.75, 7.5) / 8.;\n\
             O = vec4(textureLod(iChannel1, at, 3.).r, textureLod(iChannel2, at, 3.).r, 0, 1);"
        );
        let mut shot = Shot::of(&text, [1, 1]).with(1, &checks, Filter::Mipmap);
        let texture = shot.textures[0].1.clone();
        shot.textures.push((2, texture));
        assert_near(shot.fullscreen().at(0, 0), [red, green, 0, 255]);
    }
}

#[test]
fn the_colour_of_clear_texels_stays_for_an_effect_that_can_show_it() {
    let split = "vec2 uv = U / iResolution.xy, d = vec2(2. / iResolution.x, 0); \
                 O = texture(iChannel0, uv); \
                 O.r = texture(iChannel0, uv + d).r; O.b = texture(iChannel0, uv - d).b;";
    let is_inside = |x: u32, y: u32| (4..12).contains(&x) && (4..12).contains(&y);
    let art = Picture::from_fn([16, 16], |x, y| {
        [255, 255, 255, if is_inside(x, y) { 255 } else { 0 }]
    });
    let mut shot = Shot::of(split, [16, 16]);
    shot.blend = Blend::Alpha;
    let expected = Picture::from_fn([16, 16], |x, y| if is_inside(x, y) { WHITE } else { CLEAR });
    let picture = shot.sprite(&art, Filter::Linear, |sprite| sprite);
    assert_eq!(picture.differences(&expected, 2), 0);
}

#[test]
fn channel_0_of_a_batch_swaps_its_atlas_and_refuses_the_old_ones_sprites() {
    let context = context();
    let frame = Frame::new([1, 1]);
    let canvas = Canvas::new(&context, frame.size).unwrap();
    let [red, green] = [RED, GREEN]
        .map(|color| Picture::from_fn([1, 1], |_, _| color).texture(&context, Filter::Nearest));
    let params = FlashParams::default().with_amount(0.0);
    let whole = |atlas: &Texture| [(Sprite::new(atlas.whole(), [0.5, 0.5]), params)];
    let unchanged: [(usize, Sprite, FlashParams); 0] = [];
    let mut batch = SpriteBatch::<Flash>::new(&context, &red);
    let mut encoder = canvas.encoder();
    batch.prepare(&mut encoder, &frame, whole(&red)).unwrap();

    batch.set_texture(FlashTexture::Channel0, &green);
    let updated = batch.update(&mut encoder, &frame, unchanged);
    assert_eq!(updated, Err(Error::AtlasChanged));
    let prepared = batch.prepare(&mut encoder, &frame, whole(&red));
    assert_eq!(prepared, Err(Error::ForeignRegion));
    batch.prepare(&mut encoder, &frame, whole(&green)).unwrap();
    batch.update(&mut encoder, &frame, unchanged).unwrap();
    batch.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    assert_eq!(Picture::read(&canvas, encoder).pixels, [GREEN]);
}
