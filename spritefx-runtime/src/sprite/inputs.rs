//! What some sprites are drawn with in one frame.

use super::artwork::Atlases;
use super::material::{Setup, atlases_per_page, sprite_shader};
use super::supplement::Needs;
use crate::error::Error;
use crate::scratch::Sheet;
use crate::target::Blend;
use crate::view::View;
use spritefx_core::{Input, Shader, Source};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub setup: &'a Setup,
    pub atlases: &'a Atlases,
    /// One of the effect's: its own for sprites, or one that draws to scratch space.
    pub shader: &'a Shader,
    pub blend: Blend,
    /// Those of scratch space.
    pub sheets: &'a [Sheet],
    pub depth: f32,
    pub needs: Needs,
    /// The area of the world that a sprite typically covers.
    pub typical_area: f32,
    pub views: &'a [View],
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
            sheets: &[],
            depth,
            needs: Needs::default(),
            typical_area: 0.0,
            views,
        })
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
