//! Making pipelines before the frame that needs them.

use crate::context::Context;
use crate::error::Error;
use crate::material::Dynamic;
use crate::pass::FullscreenPass;
use crate::pipeline::Pipeline;
use crate::pipeline::kernel::{Edges, Inputs, Kernel, KernelKey};
use crate::sprite::{Rehearsal, Sprite, SpriteBatch, SpriteMaterial};
use crate::view::Frame;
use spritefx_core::{Effect, FieldKind, ScratchWork, Values};
use std::sync::Arc;

/// The work of making the pipelines that a batch, some materials or a pass will need, so that
/// their first frame does not stall. It borrows nothing, and may run on another thread.
///
/// A pipeline suits one target, blend and kind of texture, so set those first, and take the regions
/// of any trimmed or rotated frames.
///
/// ```no_run
/// use spritefx_runtime::{Error, SpriteBatch, WarmPipelines, WarmUp};
/// use std::thread::{JoinHandle, spawn};
///
/// fn load<E>(boss: &SpriteBatch<E>) -> JoinHandle<Result<WarmPipelines, Error>> {
///     let work = WarmUp::batch(boss);
///     spawn(move || work.run())
/// }
/// ```
#[must_use = "no pipeline is made until `run`"]
pub struct WarmUp {
    context: Context,
    subject: Subject,
}

enum Subject {
    Sprites(Vec<Rehearsal>),
    /// A twin of the program's pass, and the size of its viewport.
    Pass(Box<FullscreenPass<Dynamic>>, [u32; 2]),
}

/// Keeps the pipelines of effects that were compiled at run time, which a context drops while
/// nothing uses them. Those of a derived effect stay without it.
#[derive(Clone)]
pub struct WarmPipelines(Vec<Arc<Pipeline>>);

impl WarmUp {
    /// For a batch as it is set up now, whatever its sprites' variants and values will be.
    pub fn batch<E>(batch: &SpriteBatch<E>) -> Self {
        let (context, rehearsal) = batch.rehearsal();
        Self {
            context: context.clone(),
            subject: Subject::Sprites(vec![rehearsal]),
        }
    }

    /// For materials in a list of this context. Give together those that differ only in their
    /// atlas, since a list draws them together.
    pub fn materials<'a, E: 'a>(
        context: &Context,
        materials: impl IntoIterator<Item = &'a SpriteMaterial<E>>,
    ) -> Self {
        Self {
            context: context.clone(),
            subject: Subject::Sprites(Rehearsal::of_list(materials)),
        }
    }

    /// For a pass as it is set up now, in a viewport of this size. The size matters only to buffers
    /// with mip levels.
    pub fn pass<E>(pass: &FullscreenPass<E>, size: [u32; 2]) -> Self {
        let (context, twin) = pass.twin();
        Self {
            context: context.clone(),
            subject: Subject::Pass(twin.into(), size),
        }
    }

    /// Also makes the pipelines for sprites like this one. Those with their own z, transform or
    /// bright tint need others than ordinary sprites do, and so do sliced ones.
    pub fn with_sprite(mut self, example: Sprite) -> Self {
        if let Subject::Sprites(rehearsals) = &mut self.subject {
            for rehearsal in rehearsals {
                rehearsal.allow(&example);
            }
        }
        self
    }

    /// Makes the pipelines, in the context's cache. It draws nothing.
    ///
    /// # Errors
    ///
    /// Those that `prepare` would give for the same set-up, such as [`Error::MissingTexture`].
    pub fn run(self) -> Result<WarmPipelines, Error> {
        let context = &self.context;
        let pipelines = &context.shared.pipelines;
        let mut kept = Vec::new();
        match self.subject {
            Subject::Sprites(rehearsals) => {
                for rehearsal in rehearsals {
                    // The bindings hold their pipelines until `kept` does.
                    let _bindings = rehearsal.bind(context)?;
                    kept.extend(pipelines.of_effect(rehearsal.effect()));
                    for kind in sprite_fields(rehearsal.effect()) {
                        make_kernels(context, kind, Edges::Clear, Inputs::Layers)?;
                    }
                }
            }
            Subject::Pass(mut twin, size) => {
                // The encoder is dropped, so the GPU runs none of this frame.
                let mut encoder = context.device().create_command_encoder(&Default::default());
                let frame = Frame::new(size.map(|side| side.max(1)));
                twin.prepare_values(&mut encoder, &frame, &Values::new(twin.effect()))?;
                kept.extend(pipelines.of_effect(twin.effect()));
                for pass in twin.effect().passes.iter() {
                    for field in pass.shader.fields.iter() {
                        make_kernels(context, field.kind, Edges::Mirrored, Inputs::Flat)?;
                    }
                }
            }
        }
        Ok(WarmPipelines(kept))
    }
}

fn sprite_fields(effect: &Effect) -> impl Iterator<Item = FieldKind> {
    effect
        .scratch
        .iter()
        .filter_map(|result| match &result.work {
            ScratchWork::Field(field) => Some(field.kind),
            ScratchWork::Draw(..) => None,
        })
}

/// All that a field takes at any radius. `picture` is the kind of texture that it is a field of.
fn make_kernels(
    context: &Context,
    kind: FieldKind,
    edges: Edges,
    picture: Inputs,
) -> Result<(), Error> {
    // With no inputs named, a kernel reads the picture.
    let kernels: &[(Kernel, Option<Inputs>)] = match kind {
        FieldKind::Blur => &[
            (Kernel::Halve, None),
            (Kernel::Halve, Some(Inputs::Flat)),
            (Kernel::BlurRows, None),
            (Kernel::BlurRows, Some(Inputs::Flat)),
            (Kernel::BlurColumns, Some(Inputs::Flat)),
        ],
        FieldKind::Distance => &[
            (Kernel::Coverage, None),
            (Kernel::DistanceRows, Some(Inputs::Flat)),
            (Kernel::DistanceColumns, Some(Inputs::Pair)),
        ],
    };
    for &(kernel, inputs) in kernels {
        context.shared.pipelines.kernels.get(KernelKey {
            kernel,
            edges,
            inputs: inputs.unwrap_or(picture),
            reads_picture: inputs.is_none(),
        })?;
    }
    Ok(())
}

impl std::fmt::Debug for WarmUp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WarmUp").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for WarmPipelines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WarmPipelines")
            .field("len", &self.0.len())
            .finish()
    }
}
