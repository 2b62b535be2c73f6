//! Sprites of several atlases, in one batch or list.

use crate::rig::*;
use crate::sheets::Packed;
use spritefx::effects::{Flash, FlashParams, FlashTexture};
use spritefx::{
    Alpha, Camera, ColorSpace, Context, Dynamic, Effect, Error, Filter, Layer, Region, Rotation,
    Sprite, SpriteBatch, SpriteList, SpriteMaterial, Texture, TextureOptions, Values,
};

const SIZE: [u32; 2] = [120, 90];

/// A wizard of its own colour, in a texture of its own kind.
pub fn atlas(context: &Context, number: u32) -> (Texture, Region) {
    let wizard = Picture::wizard();
    let art = Picture::from_fn(wizard.size, |x, y| {
        let [red, green, _, alpha] = wizard.at(x, y);
        [
            red,
            green,
            (number * 37) as u8,
            if y > 24 { alpha / 2 } else { alpha },
        ]
    });
    let options = TextureOptions {
        filter: [Filter::Nearest, Filter::Linear, Filter::Mipmap][number as usize % 3],
        alpha: if number % 5 == 3 {
            Alpha::Premultiplied
        } else {
            Alpha::Straight
        },
        color_space: if number % 7 == 4 {
            ColorSpace::Linear
        } else {
            ColorSpace::Gamma
        },
        ..TextureOptions::default()
    };
    if number.is_multiple_of(2) {
        let texture = art.texture(context, options);
        let region = texture.region(number % 3, 0, 29, 32).unwrap();
        return (texture, region);
    }
    let packed = Packed::new(&art, [3, 1, 26, 30], Rotation::Clockwise);
    let texture = if number % 4 == 1 {
        packed.atlas.texture(context, options)
    } else {
        Texture::from_wgpu(context, &packed.atlas.upload(context), options).unwrap()
    };
    let region = texture.packed_region(packed.packing).unwrap();
    (texture, region)
}

struct Crowd {
    context: Context,
    effect: Effect,
    values: Values,
    atlases: Vec<(Texture, Region)>,
    /// Each with the index of its atlas.
    sprites: Vec<(usize, Sprite)>,
}

impl Crowd {
    /// Overlapping sprites that take the atlases in turn.
    fn new(stages: &[&str], atlas_count: u32, sprite_count: usize) -> Self {
        let context = WEBGL2.context(PLAIN);
        let effect = effect(stages).effect;
        let atlases: Vec<_> = (0..atlas_count)
            .map(|number| atlas(&context, number))
            .collect();
        let sprite = |index: usize| {
            let atlas = index % atlases.len();
            let position = [
                14.3 + (index * 13 % 94) as f32,
                15.1 + (index * 7 % 61) as f32,
            ];
            let scale = [1.0, 0.4, 1.7, 0.7][index % 4];
            (
                atlas,
                Sprite::new(atlases[atlas].1, position).with_scale(scale),
            )
        };
        Self {
            values: Values::new(&effect),
            sprites: (0..sprite_count).map(sprite).collect(),
            context,
            effect,
            atlases,
        }
    }

    fn batch_of(&self, atlas: usize) -> SpriteBatch<Dynamic> {
        let atlas = &self.atlases[atlas].0;
        SpriteBatch::from_effect(&self.context, atlas, self.effect.clone()).unwrap()
    }

    fn batch(&self) -> SpriteBatch<Dynamic> {
        let mut batch = self.batch_of(0);
        for (atlas, _) in &self.atlases {
            batch.add_atlas(atlas);
        }
        batch
    }

    fn draw(
        &self,
        batch: &mut SpriteBatch<Dynamic>,
        render: impl FnOnce(&SpriteBatch<Dynamic>, &mut wgpu::RenderPass<'_>),
    ) -> Picture {
        let sprites: Vec<_> = self
            .sprites
            .iter()
            .map(|&(_, it)| (it, &self.values))
            .collect();
        let prepare = |batch: &mut SpriteBatch<_>, encoder: &mut _, frame: &_| {
            batch.prepare_values(encoder, frame, &sprites).unwrap();
        };
        paint(&self.context, SIZE, batch, prepare, render)
    }

    fn one_by_one(&self) -> Picture {
        let prepare = |batches: &mut Vec<_>, encoder: &mut _, frame: &_| {
            for &(atlas, sprite) in &self.sprites {
                let mut batch = self.batch_of(atlas);
                batch
                    .prepare_values(encoder, frame, &[(sprite, &self.values)])
                    .unwrap();
                batches.push(batch);
            }
        };
        paint(
            &self.context,
            SIZE,
            &mut Vec::new(),
            prepare,
            |batches, pass| {
                batches.iter().for_each(|batch| batch.render(pass));
            },
        )
    }

    /// The picture, and the draw calls.
    fn as_list(&self) -> (Picture, usize) {
        let mut list = SpriteList::new(&self.context);
        for &(atlas, sprite) in &self.sprites {
            let material = SpriteMaterial::from_effect(&self.atlases[atlas].0, self.effect.clone());
            list.push_values(&material.unwrap(), sprite, &self.values)
                .unwrap();
        }
        let prepare = |list: &mut SpriteList, encoder: &mut _, frame: &_| {
            list.prepare(encoder, frame).unwrap();
        };
        let picture = paint(&self.context, SIZE, &mut list, prepare, SpriteList::render);
        (picture, list.draw_count())
    }

    #[track_caller]
    fn assert_draws_in(&self, draws: usize) {
        let expected = self.one_by_one();
        let mut batch = self.batch();
        assert_eq!(
            self.draw(&mut batch, SpriteBatch::render)
                .differences(&expected, 1),
            0
        );
        assert_eq!(batch.draw_count(), draws);
        let (picture, list_draws) = self.as_list();
        assert_eq!(picture.differences(&expected, 1), 0);
        assert!(list_draws <= draws, "{list_draws}");
    }
}

#[test]
fn eight_atlases_of_every_kind_take_one_draw_within_webgl2() {
    for count in [2, 3, 8] {
        Crowd::new(&["ripple"], count, 24).assert_draws_in(1);
    }
}

/// Its second stage reads the first from scratch space.
const WITH_SCRATCH: [&str; 2] = ["dissolve", "ripple"];

#[test]
fn scratch_space_holds_the_frames_of_every_atlas() {
    let crowd = Crowd::new(&WITH_SCRATCH, 10, 20);
    assert!(!crowd.effect.scratch.is_empty());
    crowd.assert_draws_in(4);
}

#[test]
fn more_atlases_split_the_draw_in_order() {
    // Twice round 17 atlases passes each of the three pages twice.
    Crowd::new(&["flash"], 17, 34).assert_draws_in(6);
}

#[test]
fn an_effect_with_many_textures_has_room_for_fewer_atlases() {
    let reads: String = (0..12)
        .map(|index| format!("+ texture(t{index}, U) * .01"))
        .collect();
    let names: Vec<_> = (0..12).map(|index| format!("t{index}")).collect();
    let text = format!(
        "uniform sampler2D {}; // @texture\nO = texture(iChannel0, U / iResolution.xy) {reads};",
        names.join(", ")
    );
    let crowd = Crowd::new(&[&text], 6, 6);
    let clear = Picture::from_fn([1, 1], |_, _| CLEAR).texture(&crowd.context, Filter::Nearest);
    let mut batch = crowd.batch();
    for slot in 4..16 {
        batch.set_texture_at(slot, &clear).unwrap();
    }
    let expected = Crowd::new(&[COPY], 6, 6).one_by_one();
    assert_eq!(
        crowd
            .draw(&mut batch, SpriteBatch::render)
            .differences(&expected, 1),
        0
    );
    assert_eq!(batch.draw_count(), 2);
}

#[test]
fn an_effect_with_the_most_parameters_takes_a_draw_for_each_atlas() {
    let text = "uniform float a[48];\n\
        O = texture(iChannel0, U / iResolution.xy + a[int(U.x)] * iTime * iSeed);";
    let mut crowd = Crowd::new(&[text], 3, 6);
    crowd.assert_draws_in(6);

    crowd.sprites[0].1 = crowd.sprites[0].1.with_z(0.5);
    let mut encoder = crowd
        .context
        .device()
        .create_command_encoder(&Default::default());
    let sprites = [(crowd.sprites[0].1, &crowd.values)];
    let refused = crowd
        .batch()
        .prepare_values(&mut encoder, &spritefx::Frame::new(SIZE), &sprites);
    assert!(refused.unwrap_err().to_string().contains("their own z"));
}

#[test]
fn a_list_keeps_apart_atlases_that_an_effect_also_reads_whole() {
    let crowd = Crowd::new(&["uniform sampler2D a, b;\nO = texture(b, U / 64.);"], 2, 2);
    let (picture, draws) = crowd.as_list();
    assert_eq!(picture.differences(&crowd.one_by_one(), 0), 0);
    assert_eq!(draws, 2);
}

#[test]
fn ranges_and_cameras_cross_pages() {
    let mut crowd = Crowd::new(&["flash"], 10, 20);
    let mut batch = crowd.batch();
    batch.set_cameras(&[(Camera::Screen, SIZE)]);
    let part = crowd.draw(&mut batch, |batch, pass| {
        batch.render_camera(pass, 0, 5..19).unwrap()
    });
    crowd.sprites = crowd.sprites[5..19].into();
    assert_eq!(part.differences(&crowd.one_by_one(), 1), 0);
}

#[test]
fn a_batch_follows_new_regions_new_art_and_resized_layers() {
    follow_changes(Crowd::new(&["flash"], 2, 4));
    follow_changes(Crowd::new(&WITH_SCRATCH, 2, 4));
}

fn follow_changes(mut crowd: Crowd) {
    let mut layer = Layer::new(&crowd.context, Filter::Linear).unwrap();
    let fill = |layer: &mut Layer, size: [u32; 2]| {
        let mut encoder = crowd
            .context
            .device()
            .create_command_encoder(&Default::default());
        layer.begin(&mut encoder, size, wgpu::Color::GREEN).unwrap();
        crowd.context.queue().submit([encoder.finish()]);
    };
    fill(&mut layer, [8, 8]);
    crowd
        .atlases
        .push((layer.texture().clone(), layer.texture().whole()));
    crowd
        .sprites
        .push((2, Sprite::new(layer.texture().whole(), [100.0, 70.0])));
    let mut batch = crowd.batch();
    crowd.draw(&mut batch, SpriteBatch::render);

    let first = crowd.atlases[0].0.clone();
    for index in 0..600 {
        let region = first
            .region(index % 16, index / 16 % 16, 16, 14 + index / 256)
            .unwrap();
        crowd.sprites[0].1 = Sprite::new(region, [30.0, 30.0]);
        if index == 300 {
            let art = Picture::from_fn([32, 32], |x, y| [x as u8 * 8, y as u8 * 8, 0, 255]);
            first
                .replace(&crowd.context, art.size, art.pixels.as_flattened())
                .unwrap();
            fill(&mut layer, [20, 12]);
        }
        if index % 120 == 0 {
            let picture = crowd.draw(&mut batch, SpriteBatch::render);
            assert_eq!(picture.differences(&crowd.one_by_one(), 1), 0, "{index}");
        }
    }
}

#[test]
fn an_update_can_move_a_sprite_to_another_atlas() {
    let mut crowd = Crowd::new(&["flash"], 10, 3);
    let params = FlashParams::default();
    let mut batch = SpriteBatch::<Flash>::new(&crowd.context, &crowd.atlases[0].0);
    let mut encoder = crowd
        .context
        .device()
        .create_command_encoder(&Default::default());
    let frame = spritefx::Frame::new(SIZE);
    let foreign = batch.prepare(&mut encoder, &frame, [(crowd.sprites[1].1, params)]);
    assert_eq!(foreign, Err(Error::ForeignRegion));
    let sprites = [(crowd.sprites[0].1, params); 3];
    batch.prepare(&mut encoder, &frame, sprites).unwrap();
    drop(encoder);

    for (atlas, _) in &crowd.atlases {
        batch.add_atlas(atlas);
    }
    for (atlas, draws) in [(9, 3), (0, 1)] {
        crowd.sprites[1] = (
            atlas,
            crowd.sprites[1].1.with_region(crowd.atlases[atlas].1),
        );
        let changes = [1, 2].map(|index| (index, crowd.sprites[index].1, params));
        let update = |batch: &mut SpriteBatch<Flash>, encoder: &mut _, frame: &_| {
            batch.update(encoder, frame, changes).unwrap();
        };
        let picture = paint(
            &crowd.context,
            SIZE,
            &mut batch,
            update,
            SpriteBatch::render,
        );
        assert_eq!(picture.differences(&crowd.one_by_one(), 1), 0);
        assert_eq!(batch.draw_count(), draws);
    }

    let mut encoder = crowd
        .context
        .device()
        .create_command_encoder(&Default::default());
    batch.remove_atlas(&crowd.atlases[1].0);
    assert_eq!(
        batch.update(&mut encoder, &frame, []),
        Err(Error::AtlasChanged)
    );
    batch.set_texture(FlashTexture::Channel0, &crowd.atlases[2].0);
    assert_eq!(
        batch.prepare(&mut encoder, &frame, sprites),
        Err(Error::ForeignRegion)
    );
    batch
        .prepare(&mut encoder, &frame, [(crowd.sprites[2].1, params)])
        .unwrap();
}
