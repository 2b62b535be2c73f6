//! Two effects in a winit window. Edit `effects/dissolve.glsl` while it runs: it reloads.

mod common;

use common::window::Scene;
use spritefx::effects::{Wind, WindParams};
use spritefx::{Camera, Context, Frame, Reloader, ShaderEffect, Sprite, SpriteBatch};

/// The camera takes the largest whole zoom at which this many units fit across the window.
const SCENE_WIDTH: u32 = 130;

#[derive(ShaderEffect)]
#[shader(path = "effects/dissolve.glsl")]
struct Dissolve;

struct WizardAndRug {
    wizards: SpriteBatch<Dissolve>,
    rugs: SpriteBatch<Wind>,
    wizard: Sprite,
    rug: Sprite,
    reloader: Reloader,
}

impl Scene for WizardAndRug {
    fn new(context: &Context) -> common::Result<Self> {
        let wizard = common::pixel_art(context, spritefx_effects::WIZARD_PNG)?;
        let rug = common::pixel_art(context, spritefx_effects::RUG_PNG)?;
        let wizards = SpriteBatch::new(context, &wizard);
        let rugs = SpriteBatch::new(context, &rug);
        Ok(Self {
            wizards,
            rugs,
            wizard: Sprite::new(wizard.whole(), [-40.0, 0.0]),
            rug: Sprite::new(rug.whole(), [22.0, 0.0]),
            reloader: Reloader::new::<Dissolve>()?,
        })
    }

    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> common::Result {
        match self.reloader.poll() {
            Some(Ok(effect)) => self.wizards.set_effect(effect)?,
            Some(Err(error)) => eprintln!("{error}"),
            None => {}
        }
        let zoom = (frame.size[0] / SCENE_WIDTH).max(1);
        let frame = Frame {
            camera: Camera::looking_at([0.0, 0.0], zoom as f32),
            ..*frame
        };
        let burning = DissolveParams::default().with_amount(0.5 - 0.6 * (frame.time as f32).cos());
        self.wizards
            .prepare(encoder, &frame, [(self.wizard, burning)])?;
        self.rugs
            .prepare(encoder, &frame, [(self.rug, WindParams::default())])?;
        Ok(())
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.wizards.render(pass);
        self.rugs.render(pass);
    }
}

fn main() -> common::Result {
    common::window::run::<WizardAndRug>()
}
