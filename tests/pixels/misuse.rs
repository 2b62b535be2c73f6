//! Misuse gives a typed error, never a wgpu panic, and what gave it stays usable.

use crate::batch::Row;
use crate::rig::*;
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Error, Filter, Frame, FullscreenPass, Sprite, SpriteBatch, Target, Texture, Values,
};

#[test]
fn bad_textures_and_regions() {
    let context = WEBGL2.context(PLAIN);
    assert_eq!(
        Texture::from_rgba(&context, [4096, 1], &[0; 16384], Filter::Linear),
        Err(Error::BadSize {
            size: [4096, 1],
            limit: 2048
        })
    );
    assert_eq!(
        Texture::from_rgba(&context, [0, 1], &[], Filter::Linear),
        Err(Error::BadSize {
            size: [0, 1],
            limit: 2048
        })
    );
    assert_eq!(
        Texture::from_rgba(&context, [2, 2], &[0; 12], Filter::Linear),
        Err(Error::WrongByteCount {
            expected: 16,
            given: 12
        })
    );
    let integers =
        Canvas::new(&context.with_target(wgpu::TextureFormat::Rgba8Uint), [1, 1]).unwrap();
    assert!(matches!(
        Texture::from_wgpu(&context, integers.texture(), Filter::Linear),
        Err(Error::UnsuitableTexture(_))
    ));
    let atlas = Picture::corners().texture(&context, Filter::Linear);
    for rect @ [x, y, width, height] in [[1, 0, 2, 1], [0, 0, 0, 1], [u32::MAX, 0, 2, 1]] {
        assert_eq!(
            atlas.region(x, y, width, height),
            Err(Error::BadRegion { rect, size: [2, 2] })
        );
    }
}

#[test]
fn a_missing_or_wrong_texture_is_named_and_can_then_be_set() {
    use spritefx::effects::{Palette, PaletteParams, PaletteTexture};
    let context = context();
    let canvas = Canvas::new(&context, [2, 2]).unwrap();
    let frame = Frame::new([2, 2]);
    let image = Picture::corners().texture(&context, Filter::Linear);
    let mut pass = FullscreenPass::<Palette>::new(&context);
    let mut encoder = canvas.encoder();
    assert_eq!(
        pass.prepare(&mut encoder, &frame, &PaletteParams::DEFAULT),
        Err(Error::MissingTexture("palette".into()))
    );
    pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    assert_eq!(pass.set_texture_at(9, &image), Err(Error::NoSuchTexture(9)));
    pass.set_texture(PaletteTexture::Palette, &image);
    assert_eq!(
        pass.prepare(&mut encoder, &frame, &PaletteParams::DEFAULT),
        Ok(())
    );
    assert_eq!(
        pass.prepare(&mut encoder, &Frame::new([0, 0]), &PaletteParams::DEFAULT),
        Ok(())
    );

    let cube = effect(&["uniform samplerCube iChannel0;\nO = texture(iChannel0, U.xyy);"]).effect;
    assert!(matches!(
        SpriteBatch::from_effect(&context, &image, cube.clone()),
        Err(Error::NotForSprites(_))
    ));
    let values = Values::new(&cube);
    let mut pass = FullscreenPass::from_effect(&context, cube);
    pass.set_texture_at(0, &image).unwrap();
    assert!(matches!(
        pass.prepare_values(&mut encoder, &frame, &values),
        Err(Error::UnsuitableTexture(_))
    ));
    assert!(matches!(
        pass.prepare_values(
            &mut encoder,
            &frame,
            &Values::new(&effect(&["wind"]).effect)
        ),
        Err(Error::LayoutChanged(_))
    ));
    canvas.submit(encoder).unwrap();
}

#[test]
fn a_target_that_the_device_cannot_draw_to() {
    for target in [
        Target::from(wgpu::TextureFormat::Rgba8Uint),
        Target::from(PLAIN).with_samples(3),
        Target::from(PLAIN).with_depth(PLAIN),
    ] {
        let row = Row::new(&GPU, PLAIN, 1);
        let mut batch = SpriteBatch::<crate::batch::Paint>::new(&GPU.context(target), &row.atlas);
        let mut encoder = row.canvas.encoder();
        assert!(matches!(
            batch.prepare(&mut encoder, &row.frame, [row.dot(0, RED)]),
            Err(Error::Device(_))
        ));
        batch.render(&mut row.canvas.begin(&mut encoder, wgpu::Color::BLACK));
        row.canvas.submit(encoder).unwrap();
    }
}

#[test]
fn refused_sprites_leave_the_batch_as_it_was() {
    let gpu = Gpu::open(|_| {
        (
            wgpu::Limits {
                max_buffer_size: 1 << 20,
                ..wgpu::Limits::downlevel_webgl2_defaults()
            },
            wgpu::Features::empty(),
        )
    })
    .unwrap();
    let mut row = Row::new(&gpu, PLAIN, 1);
    let mut encoder = row.canvas.encoder();
    let dot = row.dot(0, RED);
    row.batch
        .render(&mut row.canvas.begin(&mut encoder, wgpu::Color::BLACK));
    let limit = (1 << 20) / 56;
    assert_eq!(
        row.batch
            .prepare(&mut encoder, &row.frame, std::iter::repeat_n(dot, limit)),
        Ok(())
    );
    row.prepare(&mut encoder, &[GREEN]);
    assert_eq!(
        row.batch.prepare(
            &mut encoder,
            &row.frame,
            std::iter::repeat_n(dot, limit + 1)
        ),
        Err(Error::TooManySprites { limit })
    );
    assert_eq!(
        row.batch
            .prepare(&mut encoder, &row.frame, std::iter::repeat(dot)),
        Err(Error::TooManySprites { limit })
    );
    assert_eq!(
        row.batch.prepare(
            &mut encoder,
            &row.frame,
            std::iter::repeat(dot).filter(|_| true)
        ),
        Err(Error::TooManySprites { limit })
    );
    assert_eq!(
        row.batch.update(
            &mut encoder,
            &row.frame,
            [(0, dot.0, dot.1), (1, dot.0, dot.1)]
        ),
        Err(Error::NoSuchSprite { index: 1, len: 1 })
    );
    let foreign = Sprite::new(
        Picture::corners()
            .texture(&gpu.context(PLAIN), Filter::Linear)
            .whole(),
        [0.0; 2],
    );
    assert_eq!(
        row.batch
            .prepare(&mut encoder, &row.frame, [dot, (foreign, dot.1)]),
        Err(Error::ForeignRegion)
    );
    assert_eq!(row.read(encoder).pixels, [GREEN]);
}

#[test]
fn a_description_made_by_hand_keeps_wgpus_checks() {
    let compiled = effect(&[COPY]).effect;
    assert!(compiled.is_guarded());
    assert!(!spritefx::Effect::new(compiled.description().clone()).is_guarded());
}

#[test]
fn regions_of_another_texture_are_refused_however_many_textures_there_are() {
    let context = context();
    let mut row = Row::new(&GPU, PLAIN, 1);
    let mut encoder = row.canvas.encoder();
    row.prepare(&mut encoder, &[GREEN]);
    let (own, params) = row.dot(0, RED);
    for _ in 0..5000 {
        let other = Texture::from_wgpu(&context, row.canvas.texture(), Filter::Nearest).unwrap();
        let foreign = own.with_region(other.whole());
        let batch = &mut row.batch;
        let prepared = batch.prepare(&mut encoder, &row.frame, [(foreign, params)]);
        assert_eq!(prepared, Err(Error::ForeignRegion));
        let updated = batch.update(&mut encoder, &row.frame, [(0, foreign, params)]);
        assert_eq!(updated, Err(Error::ForeignRegion));
    }
    assert_eq!(row.read(encoder).pixels, [GREEN]);
}
