//! Runs a camera's post effects.
//!
//! Bevy's main texture is as large as the whole target, and cameras share it. So each effect reads
//! a copy of the camera's viewport, and draws over that viewport alone.

use super::code::Code;
use super::filter::{Filter, Settings};
use super::renderer::{ImageAssets, Renderer, color_target};
use super::view::Picture;
use crate::effect::{FxEffect, texture_slots};
use crate::fx::Fx;
use crate::options::FxOptions;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ResolvedCompositingSpace, ViewTarget};
use spritefx::{Context, Error, Frame, Parameters, Texture, TextureOptions, wgpu};
use std::any::Any;

const LABEL: Option<&str> = Some("spritefx_post_effect");

type CameraData<E> = (Entity, Option<&'static Fx<E>>, Option<&'static FxOptions>);

pub fn extract<E: FxEffect>(
    mut renderer: If<ResMut<Renderer>>,
    code: Res<Code<E>>,
    cameras: Extract<Query<CameraData<E>, With<Camera>>>,
    assets: ImageAssets,
) {
    let renderer = &mut **renderer;
    for (camera, fx, options) in &cameras {
        let filters = &mut renderer.views.entry(camera).or_default().filters;
        let old = filters.remove(&code.rank);
        let Some(fx) = fx else { continue };
        let slots: Vec<u32> = texture_slots(&code.effect).collect();
        let textures = match (renderer.images).get_all(&slots, &fx.textures, assets.sources()) {
            Ok(Some(textures)) => textures,
            Ok(None) => continue,
            Err(error) => {
                renderer.problems.report(&code.effect.name, error);
                continue;
            }
        };
        let settings = Settings {
            effect: code.effect.clone(),
            uniform: fx.to_uniform(),
            textures,
            start: options.map_or(0.0, |options| options.start),
        };
        let filter = match old.and_then(|it| (it as Box<dyn Any>).downcast::<Filter<E>>().ok()) {
            Some(mut filter) => {
                filter.set(settings);
                filter
            }
            None => Box::new(Filter::new(settings)),
        };
        filters.insert(code.rank, filter);
    }
}

/// Runs those of the current camera.
pub fn draw(
    camera: ViewQuery<(
        &ExtractedView,
        &ViewTarget,
        Option<&ResolvedCompositingSpace>,
    )>,
    mut renderer: If<ResMut<Renderer>>,
    mut render: RenderContext,
) {
    let (camera, main, space) = camera.into_inner();
    let renderer = &mut **renderer;
    let entity = camera.retained_view_entity.main_entity.id();
    let Some(view) = renderer.views.get_mut(&entity) else {
        return;
    };
    let source = main.main_texture();
    let corner = camera.viewport.xy();
    let room = uvec2(source.width(), source.height()).saturating_sub(corner);
    let size = camera.viewport.zw().min(room);
    if size.min_element() == 0 {
        return;
    }
    let frame = Frame {
        size: size.into(),
        ..renderer.frame
    };
    for filter in view.filters.values_mut() {
        let mut run = || -> Result<(), Box<dyn std::error::Error>> {
            if !source.usage().contains(wgpu::TextureUsages::COPY_SRC) {
                return Err("its camera's `CameraMainTextureUsages` lacks `COPY_SRC`".into());
            }
            let context = renderer.context.with_target(color_target(camera, space)?);
            let picture = fit_picture(&mut view.picture, &context, size)?;
            let encoder = render.command_encoder();
            let mut from = source.as_image_copy();
            from.origin.x = corner.x;
            from.origin.y = corner.y;
            encoder.copy_texture_to_texture(from, picture.raw.as_image_copy(), picture.raw.size());
            filter.prepare(&context, encoder, &frame, &picture.texture)?;

            let mut pass = resume(encoder, main.main_texture_view());
            let [x, y] = corner.as_vec2().into();
            pass.set_viewport(x, y, size.x as f32, size.y as f32, 0.0, 1.0);
            filter.render(&mut pass);
            Ok(())
        };
        if let Err(error) = run() {
            renderer.problems.report(filter.name(), error);
        }
    }
}

/// The camera's picture, made anew if its size or its target has changed.
fn fit_picture<'a>(
    picture: &'a mut Option<Picture>,
    context: &Context,
    size: UVec2,
) -> Result<&'a Picture, Error> {
    let target = context.target();
    let fits = |it: &Picture| it.target == *target && it.texture.size() == size.to_array();
    if let Some(old) = picture.take().filter(fits) {
        return Ok(picture.insert(old));
    }
    let raw = context.device().create_texture(&wgpu::TextureDescriptor {
        label: LABEL,
        size: bevy::image::ToExtents::to_extents(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: target.format,
        usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let options = TextureOptions {
        color_space: target.color_space,
        ..default()
    };
    Ok(picture.insert(Picture {
        texture: Texture::from_wgpu(context, &raw, options)?,
        raw,
        target: target.clone(),
    }))
}

/// A pass that keeps what a texture holds.
fn resume<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let attachment = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Load,
            store: wgpu::StoreOp::Store,
        },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: LABEL,
        color_attachments: &[Some(attachment)],
        ..default()
    })
}
