//! The effect library as ready types. `docs/gallery.md` shows each one, and `spritefx list` names
//! them.
//!
//! To stack them, or to bake in some of their parameters, derive a type of your own and name them
//! as paths: `#[shader(stack = ["outline", "flash"])]`.

macro_rules! effects {
    ($($ty:ident $name:tt)*) => {$(
        #[doc = concat!("The library's `", $name, "` effect.")]
        #[derive(Clone, Copy, Debug, crate::ShaderEffect)]
        #[shader(path = $name)]
        pub struct $ty;
    )*};
}

spritefx_effects::each_effect!(effects);
