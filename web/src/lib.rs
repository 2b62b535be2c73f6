//! The picture of the `game` example, on a canvas.

#[allow(dead_code, reason = "the time of the picture comes from the page")]
#[path = "../../examples/game.rs"]
mod game;

use spritefx::{Context, Frame};
use std::error::Error;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// The game, and the canvas that it is drawn on.
#[wasm_bindgen]
pub struct Demo {
    surface: wgpu::Surface<'static>,
    context: Context,
    game: game::Game,
}

#[wasm_bindgen]
impl Demo {
    /// `backend` is `gl` or `webgpu`.
    pub async fn open(canvas: HtmlCanvasElement, backend: String) -> Result<Demo, String> {
        open(canvas, wgpu::Backends::from_comma_list(&backend))
            .await
            .map_err(|error| error.to_string())
    }

    /// Draws the frame at `time`, in seconds.
    pub fn draw(&mut self, time: f64) -> Result<(), String> {
        let wgpu::CurrentSurfaceTexture::Success(output) = self.surface.get_current_texture()
        else {
            return Err("the canvas has no texture to draw on".into());
        };
        let mut encoder = self
            .context
            .device()
            .create_command_encoder(&Default::default());
        self.game
            .prepare(&mut encoder, &Frame::at(game::SIZE, time))
            .map_err(|error| error.to_string())?;
        let color = wgpu::RenderPassColorAttachment {
            view: &output.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.game.render(&mut pass);
        drop(pass);
        self.context.queue().submit([encoder.finish()]);
        self.context.queue().present(output);
        Ok(())
    }
}

async fn open(canvas: HtmlCanvasElement, backends: wgpu::Backends) -> Result<Demo, Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
    let options = wgpu::RequestAdapterOptions {
        compatible_surface: Some(&surface),
        ..Default::default()
    };
    let adapter = instance.request_adapter(&options).await?;
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let (device, queue) = adapter
        .request_device(&wgpu::DeviceDescriptor {
            required_limits,
            ..Default::default()
        })
        .await?;
    let [width, height] = game::SIZE;
    let mut config = surface
        .get_default_config(&adapter, width, height)
        .ok_or("the adapter cannot draw on a canvas")?;
    // A plain format blends gamma-encoded values, as the native picture does.
    config.format = config.format.remove_srgb_suffix();
    surface.configure(&device, &config);
    let context = Context::new(&device, &queue, config.format);
    Ok(Demo {
        game: game::Game::new(&context)?,
        surface,
        context,
    })
}
