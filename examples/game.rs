//! A top-down scene: a tilemap, and 2,000 sprites from three packed sheets, sorted by y, each with
//! its own look, in one draw call. It saves `game.png`, or with `--window` plays in a window.
//!
//! The browser demo and a test draw this same scene.

#[path = "game/assets.rs"]
mod assets;
#[cfg(not(target_arch = "wasm32"))]
#[path = "common/mod.rs"]
mod common;
#[path = "game/map.rs"]
mod map;
#[path = "game/thing.rs"]
mod thing;
#[path = "game/world.rs"]
mod world;

use spritefx::{
    Blend, Camera, Context, Filter, Frame, FullscreenPass, Layer, ShaderEffect, Sprite,
    SpriteBatch, wgpu,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The size and the time of the saved picture.
pub(crate) const SIZE: [u32; 2] = [1280, 720];
pub(crate) const TIME: f64 = 1.0;
const DUSK: wgpu::Color = wgpu::Color {
    r: 0.39,
    g: 0.4,
    b: 0.53,
    a: 1.0,
};
const FINISH: Finish = Finish {
    bloom_threshold: 0.95,
    bloom_radius: 48.0,
};

/// How a sprite is drawn. The parameters left out are baked in at their defaults.
#[derive(ShaderEffect, Clone, Copy)]
pub(crate) enum Look {
    Plain,
    #[shader(path = "sway")]
    Swaying {
        amount: f32,
    },
    #[shader(path = "flash")]
    Hurt {
        amount: f32,
    },
    #[shader(path = "dissolve")]
    Dying {
        amount: f32,
    },
    #[shader(path = "hologram")]
    Ghost,
    #[shader(path = "outline")]
    Picked,
    #[shader(stack = ["outline", "glow", "drop_shadow"])]
    Boss {
        outline_color: [f32; 4],
        glow_color: [f32; 3],
        glow_radius: f32,
        drop_shadow_offset: [f32; 2],
        drop_shadow_softness: f32,
    },
}

#[derive(ShaderEffect, Clone, Copy)]
enum Flat {
    Plain,
}

// A path starts at the package's folder, and the browser demo's is one further down.
#[derive(ShaderEffect, Clone, Copy)]
#[cfg_attr(not(target_arch = "wasm32"), shader(path = "shaders/water.glsl"))]
#[cfg_attr(target_arch = "wasm32", shader(path = "../shaders/water.glsl"))]
struct Water {}

#[derive(ShaderEffect, Clone, Copy)]
#[cfg_attr(not(target_arch = "wasm32"), shader(stack = ["shaders/dusk.glsl", "bloom"]))]
#[cfg_attr(target_arch = "wasm32", shader(stack = ["../shaders/dusk.glsl", "bloom"]))]
struct Finish {
    bloom_threshold: f32,
    bloom_radius: f32,
}

pub(crate) struct Game {
    pub(crate) world: world::World,
    pub(crate) sprites: SpriteBatch<Look>,
    tiles: SpriteBatch<Flat>,
    decals: SpriteBatch<Flat>,
    lights: SpriteBatch<Flat>,
    pond: SpriteBatch<Water>,
    scene: Layer,
    lighting: Layer,
    finish: FullscreenPass<Finish>,
}

fn flat(sprite: Sprite) -> (Sprite, Flat) {
    (sprite, Flat::Plain)
}

impl Game {
    pub(crate) fn new(screen: &Context) -> Result<Self> {
        // The scene blends gamma-encoded colours, as pixel art expects, whatever the screen does.
        let context = &screen.with_target(wgpu::TextureFormat::Rgba8Unorm);
        let assets = assets::Assets::load(context)?;
        let ground = assets.ground.texture();
        let mut game = Self {
            world: world::World::new(&assets)?,
            sprites: SpriteBatch::new(context, assets.standing[0].texture()),
            tiles: SpriteBatch::new(context, ground),
            decals: SpriteBatch::new(context, ground),
            lights: SpriteBatch::new(context, ground),
            pond: SpriteBatch::new(context, ground),
            scene: Layer::new(context, Filter::Linear)?,
            lighting: Layer::new(context, Filter::Linear)?,
            finish: FullscreenPass::new(screen),
        };
        for sheet in &assets.standing {
            game.sprites.add_atlas(sheet.texture());
        }
        game.pond.set_pixel_snap(true);
        game.lights.set_blend(Blend::Additive);
        let finish = &mut game.finish;
        finish.set_texture(FinishTexture::Channel0, game.scene.texture());
        finish.set_texture(FinishTexture::Channel1, game.lighting.texture());

        // The tiles go up once.
        let mut encoder = context.device().create_command_encoder(&Default::default());
        let tiles = map::tiles(&assets)?.into_iter().map(flat);
        game.tiles.prepare(&mut encoder, &Frame::new(SIZE), tiles)?;
        context.queue().submit([encoder.finish()]);
        Ok(game)
    }

    /// All the drawing, but for the last pass.
    pub(crate) fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, screen: &Frame) -> Result {
        let frame = &look_at_world(screen);
        self.tiles.update(encoder, frame, [])?;
        let decals = self.world.decals(frame.time).map(flat);
        self.decals.prepare(encoder, frame, decals)?;
        let mut pass = self.scene.begin(encoder, frame.size, wgpu::Color::BLACK)?;
        self.tiles.render(&mut pass);
        self.decals.render(&mut pass);
        drop(pass);

        self.pond.set_backdrop(self.scene.snapshot(encoder)?);
        let pond = [(self.world.pond, Water {})];
        self.pond.prepare(encoder, frame, pond)?;
        let sprites = self.world.sprites(frame.time);
        self.sprites.prepare(encoder, frame, sprites)?;
        let mut pass = self.scene.resume(encoder);
        self.pond.render(&mut pass);
        self.sprites.render(&mut pass); // all 2,000, in order, in one draw
        drop(pass);

        let lights = self.world.lights(frame.time).map(flat);
        self.lights.prepare(encoder, frame, lights)?;
        let mut pass = self.lighting.begin(encoder, frame.size, DUSK)?;
        self.lights.render(&mut pass);
        drop(pass);
        Ok(self.finish.prepare(encoder, frame, &FINISH)?)
    }

    pub(crate) fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.finish.render(pass);
    }
}

/// Fills a window of any shape with the middle of the world.
fn look_at_world(screen: &Frame) -> Frame {
    let [width, height] = screen.size.map(|side| side as f32);
    let zoom = (width / map::VIEW[0]).max(height / map::VIEW[1]);
    Frame {
        camera: Camera::looking_at(map::VIEW.map(|side| side / 2.0), zoom),
        ..*screen
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl common::window::Scene for Game {
    fn new(context: &Context) -> Result<Self> {
        Self::new(context)
    }

    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result {
        self.prepare(encoder, frame)
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render(pass);
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result {
    use spritefx::headless::{Canvas, Gpu};
    if std::env::args().any(|argument| argument == "--window") {
        return common::window::run::<Game>();
    }
    let context = Gpu::webgl2()?.context(common::FORMAT);
    let canvas = Canvas::new(&context, SIZE)?;
    let mut game = Game::new(&context)?;
    let mut encoder = canvas.encoder();
    game.prepare(&mut encoder, &Frame::at(SIZE, TIME))?;
    game.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    common::save(&canvas, encoder, "game.png")
}
