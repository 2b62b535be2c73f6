//! What some sprites are drawn with in one frame.

use super::artwork::Atlases;
use super::material::{Setup, atlases_per_page, sprite_shader};
use super::overlay::Overlay;
use super::supplement::Needs;
use crate::context::Context;
use crate::error::Error;
use crate::scratch::Sheet;
use crate::target::{Blend, Target};
use crate::view::View;
use spritefx_core::{Input, Shader, Source};

/// One of the two draws that skip hidden pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Draws only the solid pixels, and records their sprites' order as depth.
    Solid,
    /// Draws what those leave visible.
    Visible,
}

impl Phase {
    pub const ALL: [Self; 2] = [Self::Solid, Self::Visible];

    /// What it draws to, for the program's `context`.
    pub fn target(self, context: &Context) -> Target {
        let depth = wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(self == Self::Solid),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        Target {
            depth_stencil: Some(depth),
            ..Overlay::target(context)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub setup: &'a Setup,
    pub atlases: &'a Atlases,
    /// One of the effect's: its own for sprites, or one that draws to scratch space.
    pub shader: &'a Shader,
    pub blend: Blend,
    pub snaps: bool,
    /// Those of scratch space.
    pub sheets: &'a [Sheet],
    pub depth: f32,
    pub needs: Needs,
    /// The area of the world that a sprite typically covers.
    pub typical_area: f32,
    pub views: &'a [View],
    /// The number of sprites, if they will also be drawn in [`Phase`]s.
    pub ranked: Option<usize>,
}

impl<'a> Inputs<'a> {
    /// For drawing ordinary sprites as the setup says, with no scratch space.
    pub fn new(
        setup: &'a Setup,
        atlases: &'a Atlases,
        depth: f32,
        views: &'a [View],
    ) -> Result<Self, Error> {
        Ok(Self {
            setup,
            atlases,
            shader: sprite_shader(setup.material.effect())?,
            blend: setup.material.blend(),
            snaps: setup.snaps,
            sheets: &[],
            depth,
            needs: Needs::default(),
            typical_area: 0.0,
            views,
            ranked: None,
        })
    }

    /// Whether the shader reads a texture that the program may change at any time.
    pub fn reads_live_texture(&self) -> bool {
        let mut artworks = self.atlases.all().iter();
        artworks.any(|artwork| self.setup.reads_live_texture(self.shader, artwork))
    }

    /// The most atlases of one draw.
    pub fn atlases_per_page(&self) -> usize {
        atlases_per_page(self.setup.material.effect(), self.shader)
    }

    pub fn page_count(&self) -> usize {
        self.atlases.all().len().div_ceil(self.atlases_per_page())
    }

    /// The sheet that an input reads, once a sprite has needed it.
    pub fn sheet(&self, input: &Input) -> Option<&'a wgpu::Texture> {
        let Source::Sheet(index) = input.source else {
            return None;
        };
        Some(self.sheets.get(index as usize)?.texture().raw())
    }

    pub fn sheets_read(&self) -> impl Iterator<Item = &'a wgpu::Texture> {
        self.shader
            .inputs
            .iter()
            .filter_map(|input| self.sheet(input))
    }
}
