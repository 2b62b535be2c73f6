//! Sprites that each look different, and what sprites pay for features that they do not use.

use crate::Result;
use crate::crowd::{Art, Enemy, SCREEN, advance, spawn};
use crate::timing::{FORMAT, Method, check_pictures, race, report};
use spritefx::effects::{Dissolve, DissolveParams, Flash, FlashParams, Outline, OutlineParams};
use spritefx::headless::{Canvas, Gpu};
use spritefx::{
    Context, Filter, Frame, Packing, Region, Rotation, ShaderEffect, Sprite, SpriteBatch,
    SpriteList, SpriteMaterial, Texture,
};
use std::time::Duration;
use wgpu::{Color, CommandEncoder};

const BUDGET: Duration = Duration::from_secs(2);
const COUNT: usize = 20_000;
const SIDE: u32 = 32;

type Crowd = Vec<Enemy>;

#[derive(ShaderEffect, Clone, Copy)]
enum Plain {
    Plain,
}

#[derive(ShaderEffect, Clone, Copy)]
enum Look {
    #[shader(path = "flash")]
    Hurt { amount: f32 },
    #[shader(path = "dissolve")]
    Dying { amount: f32 },
    #[shader(path = "outline")]
    Picked,
}

#[derive(ShaderEffect, Clone, Copy, Default)]
#[shader(stack = ["outline", "flash", "dissolve"])]
struct Stack {
    outline_thickness: f32,
    flash_amount: f32,
    dissolve_amount: f32,
}

fn look(enemy: &Enemy) -> Look {
    let amount = enemy.amount;
    match enemy.seed % 3 {
        0 => Look::Hurt { amount },
        1 => Look::Dying { amount },
        _ => Look::Picked,
    }
}

fn sprite(region: Region, enemy: &Enemy) -> Sprite {
    Sprite::new(region, enemy.position).with_seed(enemy.seed)
}

struct Bench {
    gpu: Gpu,
    context: Context,
    canvas: Canvas,
    image: image::RgbaImage,
}

impl Bench {
    fn atlas(&self, image: &image::RgbaImage) -> Result<Texture> {
        let size = image.dimensions().into();
        Ok(Texture::from_rgba(
            &self.context,
            size,
            image,
            Filter::Nearest,
        )?)
    }

    fn batch<E: ShaderEffect>(
        &self,
        atlas: &Texture,
        region: Region,
        params: fn(&Enemy) -> E::Params,
    ) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result + use<'_, E> {
        let mut batch = SpriteBatch::<E>::new(&self.context, atlas);
        move |enemies, encoder| {
            let sprites = enemies
                .iter()
                .map(|enemy| (sprite(region, enemy), params(enemy)));
            batch.prepare(encoder, &Frame::new(SCREEN), sprites)?;
            batch.render(&mut self.canvas.begin(encoder, Color::BLACK));
            Ok(())
        }
    }

    fn list(&self, atlas: &Texture) -> impl FnMut(&Crowd, &mut CommandEncoder) -> Result + use<'_> {
        let flash = SpriteMaterial::<Flash>::new(atlas);
        let dissolve = SpriteMaterial::<Dissolve>::new(atlas);
        let outline = SpriteMaterial::<Outline>::new(atlas);
        let region = atlas.whole();
        let mut list = SpriteList::new(&self.context);
        move |enemies, encoder| {
            list.clear();
            for enemy in enemies {
                let sprite = sprite(region, enemy);
                match look(enemy) {
                    Look::Hurt { amount } => {
                        list.push(&flash, sprite, &FlashParams::DEFAULT.with_amount(amount))?;
                    }
                    Look::Dying { amount } => {
                        let params = DissolveParams::DEFAULT.with_amount(amount);
                        list.push(&dissolve, sprite, &params)?;
                    }
                    Look::Picked => list.push(&outline, sprite, &OutlineParams::DEFAULT)?,
                }
            }
            list.prepare(encoder, &Frame::new(SCREEN))?;
            list.render(&mut self.canvas.begin(encoder, Color::BLACK));
            Ok(())
        }
    }

    fn compare(&self, name: &str, mut methods: [Method<'_, Crowd>; 2]) -> Result {
        let mut enemies = spawn(COUNT);
        check_pictures(&self.canvas, &enemies, &mut methods)?;
        let [first, second] = race(&self.gpu, BUDGET, &mut enemies, advance, methods)?;
        report(name, first, second);
        Ok(())
    }
}

pub fn run(gpu: &Gpu) -> Result {
    let context = gpu.context(FORMAT);
    let bench = Bench {
        gpu: gpu.clone(),
        canvas: Canvas::new(&context, SCREEN)?,
        context,
        image: Art::Wizard.image(SIDE)?,
    };
    let atlas = bench.atlas(&bench.image)?;
    let whole = atlas.whole();
    let mut plain = bench.batch::<Plain>(&atlas, whole, |_| Plain::Plain);

    let mut mixed = bench.batch::<Look>(&atlas, whole, look);
    let mut list = bench.list(&atlas);
    bench.compare("three looks: a list, then an enum", [&mut list, &mut mixed])?;

    let mut resting = bench.batch::<Stack>(&atlas, whole, |_| Stack::default());
    bench.compare("plain, then a stack at rest", [&mut plain, &mut resting])?;

    let sheet = bench.atlas(&image::imageops::rotate90(&bench.image))?;
    let packing = Packing::new(0, 0, SIDE, SIDE).with_rotation(Rotation::Clockwise);
    let turned = sheet.packed_region(packing)?;
    let mut packed = bench.batch::<Plain>(&sheet, turned, |_| Plain::Plain);
    bench.compare("plain, then a rotated frame", [&mut plain, &mut packed])
}
