//! A small game scene: wizards from an atlas flash when hit and dissolve on death, a rug hangs in
//! the wind, and a CRT pass covers it all. It plays a second and a half, and saves `game.png`.

use spritefx::effects::{Crt, CrtParams, CrtTexture, Wind, WindParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Camera, Filter, Frame, FullscreenPass, ShaderEffect, Sprite, SpriteBatch, Texture, wgpu,
};

const NIGHT: wgpu::Color = wgpu::Color {
    r: 0.16,
    g: 0.17,
    b: 0.25,
    a: 1.0,
};
/// For each wizard, the time at which it is hit, and whether that kills it.
const HITS: [(f64, bool); 5] = [
    (9.0, false),
    (1.42, false),
    (1.05, true),
    (0.9, true),
    (9.0, false),
];
const FLASH_SECONDS: f32 = 0.25;

/// The parameters left out are baked in at their defaults.
#[derive(ShaderEffect, Clone, Copy)]
#[shader(stack = ["flash", "dissolve"])]
struct Wounds {
    flash_amount: f32,
    dissolve_amount: f32,
}

struct Wizard {
    sprite: Sprite,
    hit_at: f64,
    is_hit_fatal: bool,
}

impl Wizard {
    fn wounds(&self, time: f64) -> Wounds {
        let since_hit = (time - self.hit_at) as f32;
        Wounds {
            flash_amount: if since_hit < 0.0 {
                0.0
            } else {
                1.0 - since_hit / FLASH_SECONDS
            },
            dissolve_amount: if self.is_hit_fatal { since_hit } else { 0.0 },
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Gpu::new()?.context(wgpu::TextureFormat::Rgba8Unorm);
    let wizard = image::load_from_memory(spritefx_effects::WIZARD_PNG)?;
    let rug = image::load_from_memory(spritefx_effects::RUG_PNG)?;
    let mut sheet = image::RgbaImage::new(
        wizard.width() + rug.width(),
        wizard.height().max(rug.height()),
    );
    image::imageops::replace(&mut sheet, &wizard, 0, 0);
    image::imageops::replace(&mut sheet, &rug, wizard.width().into(), 0);
    let atlas = Texture::from_rgba(&context, sheet.dimensions().into(), &sheet, Filter::Nearest)?;
    let wizard_frame = atlas.region(0, 0, wizard.width(), wizard.height())?;
    let rug_frame = atlas.region(wizard.width(), 0, rug.width(), rug.height())?;

    let mut wizards = Vec::new();
    for (index, (hit_at, is_hit_fatal)) in (0..).zip(HITS) {
        let sprite = Sprite::new(wizard_frame, [36.0 * index as f32 - 72.0, 30.0])
            .with_flip(index > 2, false)
            .with_seed(index);
        wizards.push(Wizard {
            sprite,
            hit_at,
            is_hit_fatal,
        });
    }
    let hanging = Sprite::new(rug_frame, [0.0, -20.0]);

    let mut frame = Frame {
        camera: Camera::looking_at([0.0, 0.0], 4.0),
        ..Frame::new([800, 450])
    };
    let scene = Canvas::new(&context, frame.size)?;
    let screen = Canvas::new(&context, frame.size)?;
    let mut crowd = SpriteBatch::<Wounds>::new(&context, &atlas);
    let mut rugs = SpriteBatch::<Wind>::new(&context, &atlas);
    let mut crt = FullscreenPass::<Crt>::new(&context);
    crt.set_texture(
        CrtTexture::Channel0,
        &Texture::from_wgpu(&context, scene.texture(), Filter::Linear)?,
    );

    while frame.time < 1.5 {
        let mut encoder = screen.encoder();
        let wounded = wizards
            .iter()
            .map(|wizard| (wizard.sprite, wizard.wounds(frame.time)));
        crowd.prepare(&mut encoder, &frame, wounded)?;
        rugs.prepare(&mut encoder, &frame, [(hanging, WindParams::default())])?;
        crt.prepare(&mut encoder, &frame, &CrtParams::default())?;

        let mut pass = scene.begin(&mut encoder, NIGHT);
        rugs.render(&mut pass);
        crowd.render(&mut pass);
        drop(pass);
        crt.render(&mut screen.begin(&mut encoder, wgpu::Color::BLACK));
        screen.submit(encoder)?;
        frame.advance(1.0 / 60.0);
    }
    image::save_buffer(
        "game.png",
        &screen.read(screen.encoder())?,
        frame.size[0],
        frame.size[1],
        image::ColorType::Rgba8,
    )?;
    println!("wrote game.png");
    Ok(())
}
