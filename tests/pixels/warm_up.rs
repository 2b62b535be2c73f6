//! After a `WarmUp`, drawing makes no pipeline.

use crate::rig::{COPY, PLAIN, Picture, WEBGL2, context, effect};
use spritefx::headless::Canvas;
use spritefx::{
    Context, Dynamic, Error, Filter, Frame, FullscreenPass, HiddenPixels, ShaderEffect, Slices,
    Sprite, SpriteBatch, SpriteList, SpriteMaterial, Texture, Values, WarmUp,
};
use wgpu::{Color, CommandEncoder};

const SIZE: [u32; 2] = [96, 96];
const MIDDLE: [f32; 2] = [48.0; 2];

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    Plain,
    #[shader(path = "outline")]
    Picked {
        thickness: f32,
    },
    #[shader(stack = ["dissolve", "blur"])]
    Fading {
        blur_radius: f32,
    },
}

fn wizard(context: &Context) -> Texture {
    Picture::wizard().texture(context, Filter::Nearest)
}

fn draw<E>(
    context: &Context,
    batch: &mut SpriteBatch<E>,
    prepare: impl FnOnce(&mut SpriteBatch<E>, &mut CommandEncoder, &Frame) -> Result<(), Error>,
) -> Picture {
    let canvas = Canvas::new(context, SIZE).unwrap();
    let mut encoder = canvas.encoder();
    prepare(batch, &mut encoder, &Frame::new(SIZE)).unwrap();
    batch.render(&mut canvas.begin(&mut encoder, Color::TRANSPARENT));
    Picture::read(&canvas, encoder)
}

/// Each look comes in for the first time in a frame of its own.
fn play(context: &Context, batch: &mut SpriteBatch<Look>, sprite: Sprite) -> Vec<Picture> {
    let mut looks = vec![Look::Plain, Look::Picked { thickness: 3.0 }];
    looks.extend([1.0, 6.0, 30.0].map(|blur_radius| Look::Fading { blur_radius }));
    let frame = |look| {
        draw(context, batch, |it, encoder, frame| {
            it.prepare(encoder, frame, [(sprite, look)])
        })
    };
    looks.into_iter().map(frame).collect()
}

#[test]
fn a_batch_warmed_on_another_thread_makes_no_more_pipelines_and_draws_the_same() {
    for atlas_count in [1, 3] {
        let set_up = || {
            // As for a dense crowd, which takes the most pipelines.
            let context = WEBGL2
                .context(PLAIN)
                .with_hidden_pixels(HiddenPixels::Skipped);
            let atlas = wizard(&context);
            let mut batch = SpriteBatch::<Look>::new(&context, &atlas);
            for _ in 1..atlas_count {
                batch.add_atlas(&wizard(&context));
            }
            (context, batch, Sprite::new(atlas.whole(), MIDDLE))
        };
        let (cold, mut batch, sprite) = set_up();
        let expected = play(&cold, &mut batch, sprite);

        let (warm, mut batch, sprite) = set_up();
        let work = WarmUp::batch(&batch);
        assert_eq!(warm.pipelines_made(), 0);
        std::thread::spawn(|| work.run()).join().unwrap().unwrap();
        let made = warm.pipelines_made();
        assert_eq!(play(&warm, &mut batch, sprite), expected);
        assert_eq!(warm.pipelines_made(), made);
        // Those frames needed all that it made.
        assert_eq!(cold.pipelines_made(), made);
    }
}

#[test]
fn an_example_provides_for_sprites_that_need_other_pipelines_and_updates_need_none() {
    let context = context();
    let atlas = wizard(&context);
    let ordinary = Sprite::new(atlas.whole(), MIDDLE);
    let sliced = atlas.sliced_region(atlas.whole(), Slices::new([4; 4]));
    let sliced = Sprite::new(sliced.unwrap(), MIDDLE).with_size([50.0, 40.0]);
    let mut batch = SpriteBatch::<Look>::new(&context, &atlas);
    for example in [ordinary, ordinary.with_z(0.5), sliced] {
        let before = context.pipelines_made();
        WarmUp::batch(&batch).with_sprite(example).run().unwrap();
        let made = context.pipelines_made();
        assert!(made > before);
        play(&context, &mut batch, example);
        let many = [(example, Look::Plain); 200];
        draw(&context, &mut batch, |it, encoder, frame| {
            it.prepare(encoder, frame, many)
        });
        let changes = (0..50).map(|index| (4 * index, ordinary, Look::Plain));
        draw(&context, &mut batch, |it, encoder, frame| {
            it.update(encoder, frame, changes)
        });
        assert_eq!(context.pipelines_made(), made);
    }
}

#[test]
fn materials_of_a_run_time_effect_stay_warm_alone_and_together_while_they_are_kept() {
    let context = WEBGL2.context(PLAIN);
    let glow = effect(&["glow"]).effect;
    let values = Values::new(&glow);
    let atlases = [(); 3].map(|()| wizard(&context));
    let material = |atlas| SpriteMaterial::from_effect(atlas, glow.clone()).unwrap();
    let materials = atlases.each_ref().map(material);
    let kept = WarmUp::materials(&context, &materials).run().unwrap();

    // A new pipeline makes the context drop those that nothing holds.
    let make_another = |shader: &str| {
        let pass = FullscreenPass::from_effect(&context, effect(&[shader]).effect);
        WarmUp::pass(&pass, SIZE).run().unwrap();
        context.pipelines_made()
    };
    let prepare = |chosen: &[usize]| {
        let mut list = SpriteList::new(&context);
        for &index in chosen {
            let sprite = Sprite::new(atlases[index].whole(), MIDDLE);
            list.push_values(&materials[index], sprite, &values)
                .unwrap();
        }
        let mut encoder = context.device().create_command_encoder(&Default::default());
        list.prepare(&mut encoder, &Frame::new(SIZE)).unwrap();
        context.pipelines_made()
    };
    let made = make_another(COPY);
    for chosen in [&[1][..], &[2, 1], &[0, 2], &[2, 0, 1]] {
        assert_eq!(prepare(chosen), made, "{chosen:?}");
    }
    drop(kept);
    let made = make_another("O = vec4(1.0);");
    assert!(prepare(&[1]) > made);
}

#[test]
fn a_pass_is_warm_at_any_radius_and_its_buffers_have_not_run() {
    let draw = |context: &Context, pass: &mut FullscreenPass<Dynamic>, values: &Values| {
        let canvas = Canvas::new(context, SIZE).unwrap();
        let mut encoder = canvas.encoder();
        pass.prepare_values(&mut encoder, &Frame::new(SIZE), values)
            .unwrap();
        pass.render(&mut canvas.begin(&mut encoder, Color::BLACK));
        Picture::read(&canvas, encoder)
    };
    let pictures = [false, true].map(|is_warmed| {
        let context = WEBGL2.context(PLAIN);
        let stack = effect(&["shaders/trail.glsl", "outline", "blur"]).effect;
        let mut values = Values::new(&stack);
        let mut pass = FullscreenPass::from_effect(&context, stack);
        let _kept = is_warmed.then(|| WarmUp::pass(&pass, SIZE).run().unwrap());
        let made = context.pipelines_made();
        let pictures = ["0.5", "5", "40"].map(|radius| {
            values.set("blur.radius", radius).unwrap();
            draw(&context, &mut pass, &values)
        });
        assert_eq!(context.pipelines_made() == made, is_warmed);
        pictures
    });
    assert_eq!(pictures[0], pictures[1]);
}

#[test]
fn a_warm_up_gives_the_error_that_prepare_would() {
    let context = context();
    let palette = effect(&["palette"]).effect;
    let batch = SpriteBatch::from_effect(&context, &wizard(&context), palette.clone()).unwrap();
    let pass = FullscreenPass::from_effect(&context, palette);
    for work in [WarmUp::batch(&batch), WarmUp::pass(&pass, [0, 0])] {
        assert_eq!(
            work.run().err(),
            Some(Error::MissingTexture("palette".into()))
        );
    }
}
