//! A winit window that calls a scene once for each frame.

use super::Result;
use spritefx::{Context, Frame};
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

pub trait Scene: Sized {
    fn new(context: &Context) -> Result<Self>;
    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result;
    fn render(&self, pass: &mut wgpu::RenderPass<'_>);
}

struct Running<S> {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    context: Context,
    scene: S,
    frame: Frame,
    pointer: [f32; 2],
    last_draw: Instant,
}

struct App<S> {
    running: Option<Running<S>>,
    outcome: Result,
}

pub fn run<S: Scene>() -> Result {
    let mut app = App::<S> {
        running: None,
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

impl<S: Scene> Running<S> {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("spritefx")
            .with_inner_size(winit::dpi::LogicalSize::new(960, 540));
        let window = Arc::new(events.create_window(attributes)?);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
                Box::new(events.owned_display_handle()),
            ));
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        }))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let size: [u32; 2] = window.inner_size().into();
        let config = surface
            .get_default_config(&adapter, size[0], size[1])
            .ok_or("the adapter cannot draw to this window")?;
        surface.configure(&device, &config);
        let context = Context::new(&device, &queue, config.format);
        Ok(Self {
            scene: S::new(&context)?,
            window,
            surface,
            config,
            context,
            frame: Frame::new(size),
            pointer: [0.0; 2],
            last_draw: Instant::now(),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        match event {
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                self.config.width = size.width;
                self.config.height = size.height;
                self.frame.size = size.into();
                self.surface.configure(self.context.device(), &self.config);
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                self.frame.mouse.move_to(self.pointer);
            }
            WindowEvent::MouseInput {
                state: ElementState::Pressed,
                ..
            } => self.frame.mouse.press(self.pointer),
            WindowEvent::MouseInput { .. } => self.frame.mouse.release(),
            WindowEvent::RedrawRequested => self.draw()?,
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self) -> Result {
        self.window.request_redraw();
        let (wgpu::CurrentSurfaceTexture::Success(output)
        | wgpu::CurrentSurfaceTexture::Suboptimal(output)) = self.surface.get_current_texture()
        else {
            self.surface.configure(self.context.device(), &self.config);
            return Ok(());
        };
        let mut encoder = self
            .context
            .device()
            .create_command_encoder(&Default::default());
        self.scene.prepare(&mut encoder, &self.frame)?;
        let view = output.texture.create_view(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.scene.render(&mut pass);
        drop(pass);
        self.context.queue().submit([encoder.finish()]);
        self.context.queue().present(output);
        let now = Instant::now();
        self.frame.advance((now - self.last_draw).as_secs_f32());
        self.last_draw = now;
        Ok(())
    }
}

impl<S: Scene> ApplicationHandler for App<S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = Running::new(events).map(|running| self.running = Some(running));
        if self.outcome.is_err() {
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let is_closed = event == WindowEvent::CloseRequested;
        if let (Some(running), Ok(())) = (&mut self.running, &self.outcome) {
            self.outcome = running.handle(event);
        }
        if is_closed || self.outcome.is_err() {
            events.exit();
        }
    }
}
