//! The current version of an effect.

use crate::effect::FxEffect;
use bevy::prelude::*;
use spritefx::Effect;
use std::marker::PhantomData;
use std::sync::Arc;

#[derive(Resource)]
pub struct Code<E: FxEffect> {
    /// Each reload makes a new `Arc`.
    pub effect: Arc<Effect>,
    /// Its plugin's place among those of all the effects.
    pub rank: usize,
    #[cfg(feature = "hot-reload")]
    reloader: Option<bevy::platform::cell::SyncCell<spritefx::Reloader>>,
    effect_type: PhantomData<fn() -> E>,
}

impl<E: FxEffect> Code<E> {
    pub fn new(rank: usize) -> Self {
        Self {
            effect: Arc::new(E::EFFECT.clone()),
            rank,
            #[cfg(feature = "hot-reload")]
            reloader: spritefx::Reloader::new::<E>()
                .inspect_err(|error| warn!("`{}` will not reload: {error}", E::EFFECT.name))
                .ok()
                .map(bevy::platform::cell::SyncCell::new),
            effect_type: PhantomData,
        }
    }
}

/// Takes up a shader that has been saved. After a mistake, the last good version stays.
#[cfg(feature = "hot-reload")]
pub fn reload<E: FxEffect>(mut code: ResMut<Code<E>>) {
    match code.reloader.as_mut().and_then(|it| it.get().poll()) {
        Some(Ok(effect)) => {
            info!("reloaded `{}`", effect.name);
            code.effect = Arc::new(effect);
        }
        Some(Err(error)) => error!("{error}"),
        None => {}
    }
}
