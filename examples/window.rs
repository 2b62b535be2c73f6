//! Both founding effects in a winit window. Edit `effects/dissolve.glsl` while it runs: it reloads.

mod common;

use common::window::Scene;
use spritefx::effects::{Wind, WindParams};
use spritefx::{Camera, Context, Frame, Region, Reloader, ShaderEffect, Sprite, SpriteBatch};

#[derive(ShaderEffect)]
#[shader(path = "effects/dissolve.glsl")]
struct Dissolve;

struct Founders {
    wizards: SpriteBatch<Dissolve>,
    rugs: SpriteBatch<Wind>,
    regions: [Region; 2],
    reloader: Reloader,
}

impl Scene for Founders {
    fn new(context: &Context) -> common::Result<Self> {
        let wizard = common::pixel_art(context, spritefx_effects::WIZARD_PNG)?;
        let rug = common::pixel_art(context, spritefx_effects::RUG_PNG)?;
        let wizards = SpriteBatch::new(context, &wizard);
        let rugs = SpriteBatch::new(context, &rug);
        Ok(Self {
            wizards,
            rugs,
            regions: [wizard.whole(), rug.whole()],
            reloader: Reloader::new::<Dissolve>()?,
        })
    }

    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> common::Result {
        match self.reloader.poll() {
            Some(Ok(effect)) => self.wizards.set_effect(effect)?,
            Some(Err(error)) => eprintln!("{error}"),
            None => {}
        }
        let frame = Frame {
            camera: Camera::looking_at([0.0, 0.0], (frame.size[0] / 130).max(1) as f32),
            ..*frame
        };
        let burning = DissolveParams::default().with_amount(0.5 - 0.6 * (frame.time as f32).cos());
        self.wizards.prepare(
            encoder,
            &frame,
            [(Sprite::new(self.regions[0], [-40.0, 0.0]), burning)],
        )?;
        Ok(self.rugs.prepare(
            encoder,
            &frame,
            [(
                Sprite::new(self.regions[1], [22.0, 0.0]),
                WindParams::default(),
            )],
        )?)
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.wizards.render(pass);
        self.rugs.render(pass);
    }
}

fn main() -> common::Result {
    common::window::run::<Founders>()
}
