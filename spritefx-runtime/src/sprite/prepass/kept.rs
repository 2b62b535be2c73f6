//! The sprites of a batch whose effect uses scratch space.

use crate::context::Context;
use crate::error::Error;
use crate::material::Events;
use crate::sprite::artwork::Atlases;
use crate::sprite::instance::instance_words;
use crate::sprite::roster::Roster;
use crate::sprite::supplement::Supplement;
use crate::texture::TextureId;
use spritefx_core::Description;

pub struct Kept {
    pub roster: Roster,
    /// The indices of the sprites that the last [`Self::change`] changed.
    pub changed: Vec<usize>,
    /// Sprites wait here until all have been checked, so that an error changes nothing.
    offered: Roster,
    offered_indices: Vec<usize>,
    /// The words of one instance.
    stride: usize,
    limit: usize,
    /// The atlases that the sprites' regions belong to.
    atlas_ids: Vec<TextureId>,
    events: Events,
    /// The sprites, and their words, that hold an event which is true until the next upload.
    fired: Vec<(usize, usize)>,
}

impl Kept {
    pub fn new(context: &Context, effect: &Description) -> Self {
        let stride = instance_words(effect);
        Self {
            roster: Roster::new(stride),
            changed: Vec::new(),
            offered: Roster::new(stride),
            offered_indices: Vec::new(),
            limit: context.shared.device.max_vertex_bytes() / (stride * size_of::<u32>()),
            stride,
            atlas_ids: Vec::new(),
            events: Events::in_carried(effect, 0),
            fired: Vec::new(),
        }
    }

    /// The same sprites, for another version of the effect.
    pub fn with_effect(self, context: &Context, effect: &Description) -> Self {
        let mut new = Self {
            atlas_ids: self.atlas_ids,
            fired: self.fired,
            events: self.events,
            ..Self::new(context, effect)
        };
        new.events.replace(Events::in_carried(effect, 0));
        for index in 0..self.roster.len() {
            let carried = self.roster.carried(index).iter().copied();
            new.roster.push(&self.roster.sprite(index), carried);
        }
        new
    }

    /// Replaces the sprites with frames of `atlases`. `write` packs an item.
    #[inline(always)]
    pub fn replace<T>(
        &mut self,
        atlases: &Atlases,
        mut items: impl Iterator<Item = T>,
        write: impl FnMut(&mut [u32], T) -> Supplement,
    ) -> Result<(), Error> {
        let limit = self.limit;
        self.offered.clear();
        if items.size_hint().0 > limit {
            return Err(Error::TooManySprites { limit });
        }
        self.offered
            .extend(&mut items, limit + 1, self.stride, write);
        if self.offered.len() > limit {
            return Err(Error::TooManySprites { limit });
        }
        self.check_offered(atlases)?;
        atlases.ids().clone_into(&mut self.atlas_ids);
        std::mem::swap(&mut self.roster, &mut self.offered);
        self.fired.clear();
        if !self.events.is_empty() {
            (0..self.roster.len()).for_each(|index| self.filter_events(index));
            self.events.truncate(self.roster.len());
        }
        Ok(())
    }

    /// Changes some sprites, each with its index. The rest is as [`Self::replace`].
    pub fn change<T>(
        &mut self,
        atlases: &Atlases,
        items: impl Iterator<Item = (usize, T)>,
        write: impl FnMut(&mut [u32], T) -> Supplement,
    ) -> Result<(), Error> {
        let len = self.roster.len();
        if len > 0 && !atlases.ids().starts_with(&self.atlas_ids) {
            return Err(Error::AtlasChanged);
        }
        self.offered.clear();
        self.offered_indices.clear();
        let mut items = items.map_while(|(index, item)| {
            self.offered_indices.push(index);
            (index < len).then_some(item)
        });
        self.offered
            .extend(&mut items, usize::MAX, self.stride, write);
        if let Some(&index) = self.offered_indices.last().filter(|&&index| index >= len) {
            return Err(Error::NoSuchSprite { index, len });
        }
        self.check_offered(atlases)?;
        atlases.ids().clone_into(&mut self.atlas_ids);

        self.changed.clone_from(&self.offered_indices);
        self.changed.sort_unstable();
        self.changed.dedup();
        let given = self.changed.len();
        for (index, word) in self.fired.drain(..) {
            self.roster.carried_mut(index)[word] = 0;
            self.changed.push(index);
        }
        for (offer, &index) in self.offered_indices.iter().enumerate() {
            let carried = self.offered.carried(offer).iter().copied();
            self.roster.set(index, &self.offered.sprite(offer), carried);
        }
        if !self.events.is_empty() {
            (0..given).for_each(|number| self.filter_events(self.changed[number]));
        }
        Ok(())
    }

    fn check_offered(&self, atlases: &Atlases) -> Result<(), Error> {
        let mut textures = self.offered.textures().iter();
        let all_own = textures.all(|&texture| atlases.index_of(texture).is_some());
        all_own.then_some(()).ok_or(Error::ForeignRegion)
    }

    fn filter_events(&mut self, index: usize) {
        let fire = |word| self.fired.push((index, word));
        self.events
            .filter(index, self.roster.carried_mut(index), fire);
    }
}
