//! Sprites that need more scratch space than the limit, drawn part by part into a picture of the
//! viewport. That picture is then what the program's pass draws.

use super::drawing::Drawing;
use super::workspace::Workspace;
use crate::context::Context;
use crate::error::Error;
use crate::sprite::artwork::Atlases;
use crate::sprite::inputs::Inputs;
use crate::sprite::material::Setup;
use crate::sprite::overlay::Overlay;
use crate::sprite::roster::Roster;
use crate::upload::Receipt;
use crate::view::View;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub struct Flattened {
    context: Context,
    drawing: Drawing,
    /// One for each view.
    overlays: Vec<Overlay>,
    receipt: Receipt,
    /// What the pictures were made with.
    setup: Arc<Setup>,
    atlases: Atlases,
    depth: f32,
    views: Vec<View>,
    shared: Vec<u32>,
    /// The sprites one by one, in as much scratch space as that takes, if a draw has needed that.
    apart: OnceLock<Option<(Workspace, Drawing)>>,
}

impl Flattened {
    pub fn new(context: &Context, setup: &Arc<Setup>, atlases: &Atlases) -> Self {
        Self {
            drawing: Drawing::new(
                &context.with_target(Overlay::target(context)),
                setup.material.effect(),
            ),
            context: context.clone(),
            overlays: Vec::new(),
            receipt: Receipt::default(),
            setup: setup.clone(),
            atlases: atlases.clone(),
            depth: 0.0,
            views: Vec::new(),
            shared: Vec::new(),
            apart: OnceLock::new(),
        }
    }

    /// Whether the program has drawn only some of the sprites, which the pictures cannot do.
    pub fn was_drawn_apart(&self) -> bool {
        self.apart.get().is_some() && !self.receipt.is_lost()
    }

    /// Records the drawing of the pictures. The workspace has been filled for the sprites before
    /// `end`.
    pub fn fill(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (workspace, roster): (&mut Workspace, &mut Roster),
        mut end: usize,
        setup: &Arc<Setup>,
        (inputs, shared): (&Inputs<'_>, &[u32]),
    ) -> Result<(), Error> {
        self.setup = setup.clone();
        self.atlases.assign(inputs.atlases.all());
        self.depth = inputs.depth;
        inputs.views.clone_into(&mut self.views);
        shared.clone_into(&mut self.shared);
        self.apart.take();
        self.receipt = Receipt::default();
        self.receipt.watch(encoder);
        let mut old = std::mem::take(&mut self.overlays).into_iter();
        let overlay = |view: &View| {
            let own = Overlay::target(&self.context);
            Overlay::reuse(old.next(), &self.context, own, view, inputs.blend)
        };
        let overlays = inputs.views.iter().map(overlay);
        let overlays: Vec<Overlay> = overlays.collect::<Result<_, _>>()?;

        let mut start = 0;
        while start < end {
            let part = Inputs {
                sheets: workspace.sheets(),
                ..*inputs
            };
            self.drawing
                .send(encoder, roster, start..end, &part, shared)?;
            for (view, overlay) in overlays.iter().enumerate() {
                let mut pass = overlay.begin(encoder, start == 0);
                self.drawing.draw(&mut pass, view, 0..end - start);
            }
            start = end;
            end = workspace.fill(encoder, roster, start..roster.len(), (inputs, shared), true)?;
        }
        self.overlays = overlays;
        Ok(())
    }

    /// Draws those of the roster's sprites that are in `range`.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        roster: &Roster,
        view: usize,
        range: Range<usize>,
    ) {
        let Some(overlay) = self.overlays.get(view) else {
            return;
        };
        if range.start == 0 && range.end >= roster.len() && !self.receipt.is_lost() {
            return overlay.draw(pass);
        }
        let apart = self.apart.get_or_init(|| self.submit_apart(roster).ok());
        if let Some((_, drawing)) = apart {
            drawing.draw(pass, view, range);
        }
    }

    /// The program's encoder is busy with its pass, so this has one of its own.
    fn submit_apart(&self, roster: &Roster) -> Result<(Workspace, Drawing), Error> {
        let device = &self.context.shared.device;
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        let effect = self.setup.material.effect();
        let inputs = Inputs::new(&self.setup, &self.atlases, self.depth, &self.views)?;
        let mut workspace = Workspace::new(&self.context, effect, inputs.shader);
        let mut roster = roster.clone();
        let all = 0..roster.len();
        let given = (&inputs, &self.shared[..]);
        workspace.fill(&mut encoder, &mut roster, all.clone(), given, false)?;
        let inputs = Inputs {
            sheets: workspace.sheets(),
            ..inputs
        };
        let mut drawing = Drawing::new(&self.context, effect);
        drawing.send(&mut encoder, &roster, all, &inputs, &self.shared)?;
        device.queue.submit([encoder.finish()]);
        Ok((workspace, drawing))
    }
}
