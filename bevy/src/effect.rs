//! What the plugin needs of an effect.

use spritefx::describe::{Input, ScratchWork, Shader, Source};
use spritefx::{Effect, Parameters, ShaderEffect};

/// The slot of an effect's textures that holds the sprite's image, or the camera's picture.
pub(crate) const PICTURE_SLOT: u32 = 0;

/// An effect that can be in a component: any that derives [`ShaderEffect`], unless it has a field
/// that cannot be shared between threads.
pub trait FxEffect: ShaderEffect<Params: FxParams> {}

impl<E: ShaderEffect<Params: FxParams>> FxEffect for E {}

/// The parameters of an [`FxEffect`].
pub trait FxParams: Parameters<Uniform: Send + Sync> + Send + Sync + 'static {
    /// The values in a uniform struct.
    fn from_uniform(uniform: Self::Uniform) -> Self;
}

impl<P> FxParams for P
where
    P: Parameters<Uniform: Send + Sync> + From<P::Uniform> + Send + Sync + 'static,
{
    fn from_uniform(uniform: Self::Uniform) -> Self {
        uniform.into()
    }
}

pub(crate) type Uniform<E> = <<E as ShaderEffect>::Params as Parameters>::Uniform;

pub(crate) fn words<U: bytemuck::Pod>(uniform: &U) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(uniform))
}

/// The shader's defaults, after `edit` has had the words of their uniform struct.
pub(crate) fn edited_defaults<P: FxParams>(edit: impl FnOnce(&mut [u32])) -> P {
    let mut uniform: [P::Uniform; 1] = bytemuck::Zeroable::zeroed();
    let words: &mut [u32] = bytemuck::cast_slice_mut(&mut uniform);
    for param in P::PARAMS {
        for (word, &default) in param.words().zip(&*param.default) {
            words[word] = default;
        }
    }
    edit(words);
    P::from_uniform(uniform[0])
}

/// The slots of the textures that an effect reads and a program supplies, in order.
pub(crate) fn texture_slots(effect: &Effect) -> impl Iterator<Item = u32> {
    let is_read = move |&slot: &u32| {
        let is_slot = |input: &Input| input.source == Source::Texture(slot);
        shaders(effect).any(|shader| shader.inputs.iter().any(is_slot))
    };
    (PICTURE_SLOT + 1..effect.textures.len() as u32).filter(is_read)
}

fn shaders(effect: &Effect) -> impl Iterator<Item = &Shader> {
    let passes = effect.passes.iter().map(|pass| &pass.shader);
    let scratch = effect.scratch.iter().filter_map(|it| match &it.work {
        ScratchWork::Draw(shader, _) => Some(shader),
        ScratchWork::Field(_) => None,
    });
    passes.chain(&effect.sprite).chain(scratch)
}
