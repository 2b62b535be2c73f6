//! What a batch does before its sprites are drawn, if its effect uses scratch space.

use super::flattened::Flattened;
use super::kept::Kept;
use super::workspace::Workspace;
use crate::context::Context;
use crate::error::Error;
use crate::scratch::Sheet;
use crate::sprite::inputs::Inputs;
use crate::sprite::material::Setup;
use crate::sprite::overlay::Overlay;
use crate::sprite::storage::Storage;
use spritefx_core::Effect;
use std::ops::Range;
use std::sync::Arc;

pub struct Prepass {
    context: Context,
    pub kept: Kept,
    workspace: Workspace,
    flattened: Option<Flattened>,
    /// Whether the batch's storage has the sprites of the last upload.
    is_staged: bool,
    /// Whether the program draws the sprites in ranges, so that they cannot be flattened.
    is_drawn_apart: bool,
}

impl Prepass {
    /// `None` if the effect needs none. Takes over the sprites of an `old` one, which was for
    /// another version of the effect.
    pub fn new(context: &Context, effect: &Effect, old: Option<Box<Self>>) -> Option<Box<Self>> {
        let shader = effect.sprite.as_ref().ok();
        let shader = shader.filter(|shader| !shader.reads.is_empty() || old.is_some())?;
        Some(Box::new(Self {
            context: context.clone(),
            workspace: Workspace::new(context, effect, shader),
            flattened: None,
            is_staged: false,
            is_drawn_apart: old.as_ref().is_some_and(|old| old.is_drawn_apart),
            kept: match old {
                Some(old) => old.kept.with_effect(context, effect),
                None => Kept::new(context, effect),
            },
        }))
    }

    pub fn sheets(&self) -> &[Sheet] {
        self.workspace.sheets()
    }

    pub fn bytes(&self) -> u64 {
        self.workspace.bytes()
    }

    pub fn is_flattened(&self) -> bool {
        self.flattened.is_some()
    }

    /// Records the work that the kept sprites need, and stages them in `storage`. `are_new` says
    /// that they have all been replaced, and not just those that are listed as changed.
    pub fn stage(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        storage: &mut Storage,
        setup: &Arc<Setup>,
        given @ (inputs, _): (&Inputs<'_>, &[u32]),
        are_new: bool,
    ) -> Result<(), Error> {
        let Self { workspace, .. } = self;
        let Kept {
            roster, changed, ..
        } = &mut self.kept;
        let atlases = inputs.atlases;
        let flattened = self.flattened.take();
        if std::mem::take(&mut self.is_staged)
            && !are_new
            && workspace.fill_changed(encoder, roster, changed, given)?
        {
            let changes = changed.iter().map(|&index| (index, index));
            let write = |instance: &mut [u32], index| roster.write(instance, index);
            match storage.change(encoder, atlases, changes, write) {
                Err(Error::SpritesLost) => {}
                staged => return staged.inspect(|()| self.is_staged = true),
            }
        }

        self.is_drawn_apart |= flattened.as_ref().is_some_and(Flattened::was_drawn_apart);
        let may_flatten = !self.is_drawn_apart
            && Overlay::suits(&self.context, inputs.blend)
            && !inputs.reads_live_texture();
        let mut end = workspace.fill(encoder, roster, 0..roster.len(), given, may_flatten)?;
        if end < roster.len() {
            let mut flattened =
                flattened.unwrap_or_else(|| Flattened::new(&self.context, setup, atlases));
            flattened.fill(encoder, (workspace, roster), end, setup, given)?;
            self.flattened = Some(flattened);
            end = 0;
        }
        storage.replace_packed(atlases, roster, end)?;
        self.is_staged = self.flattened.is_none();
        Ok(())
    }

    /// Comes before the batch draws its storage, which is empty if this draws anything.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: usize, range: Range<usize>) {
        match &self.flattened {
            Some(flattened) => flattened.draw(pass, &self.kept.roster, view, range),
            None => self.workspace.ensure_arrival(),
        }
    }
}
