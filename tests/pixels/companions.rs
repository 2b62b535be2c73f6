//! Textures that share an atlas's layout, and are read by frame.

use crate::rig::*;
use crate::sheets::Packed;
use crate::slices::tiles;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::{
    Dynamic, Error, Filter, Frame, Rotation, Sprite, SpriteBatch, SpriteList, SpriteMaterial,
    Values,
};

const SIZE: [u32; 2] = [128, 96];
const SLOT: u32 = 4;
const MASK: &str = "uniform sampler2D mask; // @texture companion\n";

fn body(sampler: &str) -> String {
    format!("O = texture({sampler}, (U + vec2(2.3, -1)) / vec2(textureSize({sampler}, 0)));")
}

fn inverted(picture: &Picture) -> Picture {
    Picture::from_fn(picture.size, |x, y| picture.at(x, y).map(|part| 255 - part))
}

#[test]
fn a_companion_is_read_as_it_would_be_as_the_atlas() {
    let packed = Packed::new(&Picture::wizard(), [4, 1, 24, 30], Rotation::Clockwise);
    let filters = [Filter::Nearest, Filter::Linear, Filter::Mipmap];
    let mut shot = Shot::of(&format!("{MASK}{}", body("mask")), SIZE);
    let reference = Shot::of(&body("iChannel0"), SIZE);
    for (atlas_filter, filter) in filters.into_iter().zip(filters.into_iter().cycle().skip(1)) {
        let atlas = inverted(&packed.atlas).texture(&shot.context, atlas_filter);
        let [companion, twin] = [(); 2].map(|()| packed.atlas.texture(&shot.context, filter));
        // The companion's own regions are not the atlas's.
        companion.region(1, 1, 2, 2).unwrap();
        shot.textures = vec![(SLOT, companion)];
        let sprites = |texture: &spritefx::Texture| {
            let frame = texture.packed_region(packed.packing).unwrap();
            let sliced = texture.sliced_region(frame, tiles([9; 4])).unwrap();
            [
                Sprite::new(frame, [30.2, 30.2])
                    .with_scale(1.6)
                    .with_flip(true, false),
                Sprite::new(frame, [30.2, 75.2]).with_scale(0.4),
                Sprite::new(sliced, [92.2, 48.2]).with_size([60.0, 80.0]),
            ]
        };
        let expected = reference.sprites(&twin, &sprites(&twin));
        let differences = shot
            .sprites(&atlas, &sprites(&atlas))
            .differences(&expected, 1);
        assert_eq!(differences, 0, "{filter:?} on {atlas_filter:?}");
    }
}

#[test]
fn each_atlas_has_its_own_companion_in_a_batch_and_a_list() {
    let context = WEBGL2.context(PLAIN);
    let lit = ShaderSource::text("lit", shader(&format!("{MASK}O = texture(mask, U);")));
    let variants = [
        ShaderSource::variant("lit", [lit]),
        ShaderSource::variant("plain", []),
    ];
    let effect = compile(&variants, &Options::default()).unwrap().effect;
    let values = Values::new(&effect);
    let texture =
        |color: [u8; 4]| Picture::from_fn([1, 1], |_, _| color).texture(&context, Filter::Nearest);
    let color = |index: usize| [index as u8 * 20, 255, 0, 255];
    let atlases: Vec<_> = (0..9).map(|_| texture(RED)).collect();

    let mut batch = SpriteBatch::from_effect(&context, &atlases[0], effect.clone()).unwrap();
    let mut list = SpriteList::new(&context);
    let mut sprites = Vec::new();
    for (index, atlas) in atlases.iter().enumerate() {
        let companion = texture(color(index));
        let sprite = Sprite::new(atlas.whole(), [index as f32 + 0.5, 0.5]);
        batch.set_companion_at(atlas, SLOT, &companion).unwrap();
        sprites.push((sprite, &values));
        let mut material = SpriteMaterial::from_effect(atlas, effect.clone()).unwrap();
        material.set_texture_at(SLOT, &companion).unwrap();
        list.push_values(&material, sprite, &values).unwrap();
    }
    let expected = Picture::from_fn([9, 1], |x, _| color(x as usize));
    let prepare = |batch: &mut SpriteBatch<Dynamic>, encoder: &mut _, frame: &_| {
        batch.prepare_values(encoder, frame, &sprites).unwrap();
    };
    assert_eq!(
        paint(&context, [9, 1], &mut batch, prepare, SpriteBatch::render),
        expected
    );
    let prepare =
        |list: &mut SpriteList, encoder: &mut _, frame: &_| list.prepare(encoder, frame).unwrap();
    assert_eq!(
        paint(&context, [9, 1], &mut list, prepare, SpriteList::render),
        expected
    );
    // Seven atlases and their companions fill a draw.
    assert_eq!([batch.draw_count(), list.draw_count()], [2, 2]);
}

#[test]
fn full_screen_a_companion_is_read_whole() {
    let shot = Shot::of(&format!("{MASK}O = texture(mask, U / 2.);"), [2, 2]);
    assert_eq!(
        shot.with(SLOT, &Picture::corners(), Filter::Nearest)
            .fullscreen(),
        Picture::corners()
    );
}

#[test]
fn a_missing_or_unsuitable_companion_is_named() {
    let shot = Shot::of(&format!("{MASK}{}", body("mask")), SIZE);
    let atlas = Picture::wizard().texture(&shot.context, Filter::Linear);
    let small = Picture::corners().texture(&shot.context, Filter::Linear);
    let effect = shot.compiled.effect.clone();
    let mut batch = SpriteBatch::from_effect(&shot.context, &atlas, effect).unwrap();
    let mut encoder = shot
        .context
        .device()
        .create_command_encoder(&Default::default());
    let mut prepare = |batch: &mut SpriteBatch<Dynamic>| {
        let sprites = [(shot.centered(atlas.whole()), &shot.values)];
        batch.prepare_values(&mut encoder, &Frame::new(SIZE), &sprites)
    };
    assert_eq!(
        prepare(&mut batch),
        Err(Error::MissingCompanion {
            name: "mask".into(),
            atlas_size: atlas.size()
        })
    );
    batch.set_texture_at(SLOT, &small).unwrap();
    let message = prepare(&mut batch).unwrap_err().to_string();
    assert!(
        message.ends_with("the companion `mask` is 2x2, and its atlas is 32x32"),
        "{message}"
    );
    let refused = batch.set_companion_at(&atlas, 1, &small);
    assert_eq!(refused, Err(Error::NotACompanion("channel1".into())));
    batch.set_texture_at(SLOT, &atlas).unwrap();
    assert_eq!(prepare(&mut batch), Ok(()));

    let cube = shader("uniform samplerCube mask; // @texture companion\nO = texture(mask, U.xyx);");
    let error = compile(&[ShaderSource::text("cube", cube)], &Options::default()).unwrap_err();
    assert!(error.to_string().contains("must be a `sampler2D`"));
}

#[test]
fn scratch_space_tells_apart_the_companions_of_one_atlas() {
    let first = format!("{MASK}O = texture(mask, U / iResolution.xy) + fwidth(U.x * 1e-9);");
    let effect = effect(&[&first, "O = texture(iChannel0, vec2(.5));"]).effect;
    assert!(!effect.scratch.is_empty());
    let context = context();
    let texture =
        |color: [u8; 4]| Picture::from_fn([1, 1], |_, _| color).texture(&context, Filter::Nearest);
    let mut material = SpriteMaterial::from_effect(&texture(WHITE), effect.clone()).unwrap();
    let atlas = texture(WHITE);
    material.set_texture_at(0, &atlas).unwrap();
    let mut list = SpriteList::new(&context);
    for colors in [[RED, GREEN], [BLUE, RED]] {
        list.clear();
        for (color, x) in colors.into_iter().zip([0.5, 1.5]) {
            material.set_texture_at(SLOT, &texture(color)).unwrap();
            let sprite = Sprite::new(atlas.whole(), [x, 0.5]);
            list.push_values(&material, sprite, &Values::new(&effect))
                .unwrap();
        }
        let prepare = |list: &mut SpriteList, encoder: &mut _, frame: &_| {
            list.prepare(encoder, frame).unwrap()
        };
        assert_eq!(
            paint(&context, [2, 1], &mut list, prepare, SpriteList::render).pixels,
            colors
        );
    }
}

#[test]
fn an_optional_texture_is_transparent_until_it_is_set() {
    let context = WEBGL2.context(PLAIN);
    let white = Picture::from_fn([8, 8], |_, _| WHITE);
    let reads = "texture(mask, U / 8.) + texelFetch(mask, ivec2(U), 0)";
    for words in ["optional", "companion optional"] {
        let text =
            format!("uniform sampler2D mask; // @texture {words}\nO = vec4(1, 0, 0, 1) + {reads};");
        let mut shot = Shot::of(&text, [8, 8]);
        shot.context = context.clone();
        let all = |color| Picture::from_fn([8, 8], |_, _| color);
        assert_eq!(shot.sprite(&white, Filter::Linear, |it| it), all(RED));
        assert_eq!(shot.fullscreen(), all(RED));
        let shot = shot.with(SLOT, &white, Filter::Linear);
        assert_eq!(shot.sprite(&white, Filter::Linear, |it| it), white);
    }
}

#[test]
fn only_some_atlases_of_a_batch_may_have_an_optional_companion() {
    let context = context();
    let text = "uniform sampler2D mask; // @texture companion optional
        O = vec4(1, 0, 0, 1) + texture(mask, U / 2.);";
    let effect = effect(&[text]).effect;
    let values = Values::new(&effect);
    let white = Picture::from_fn([8, 8], |_, _| WHITE);
    let [bare, masked, mask] = [(); 3].map(|()| white.texture(&context, Filter::Nearest));
    let mut batch = SpriteBatch::from_effect(&context, &bare, effect).unwrap();
    batch.set_companion_at(&masked, SLOT, &mask).unwrap();
    let draw = |batch: &mut SpriteBatch<Dynamic>, offset| {
        let sprites = [(&bare, 1.0), (&masked, 3.0)].map(|(atlas, x)| {
            let frame = atlas.region(offset, offset, 2, 2).unwrap();
            (Sprite::new(frame, [x, 1.0]), &values)
        });
        let picture = paint(
            &context,
            [4, 2],
            batch,
            |batch, encoder, frame| batch.prepare_values(encoder, frame, &sprites).unwrap(),
            |batch, pass| batch.render(pass),
        );
        [picture.at(1, 1), picture.at(2, 1)]
    };
    assert_eq!(draw(&mut batch, 0), [RED, WHITE]);
    assert_eq!(draw(&mut batch, 5), [RED, WHITE]);
    batch.set_companion_at(&bare, SLOT, &mask).unwrap();
    assert_eq!(draw(&mut batch, 5), [WHITE, WHITE]);
}
