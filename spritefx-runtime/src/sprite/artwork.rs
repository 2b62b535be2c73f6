//! The textures that sprites read by frame.

use super::instance::Sprite;
use crate::error::Error;
use crate::texture::{Texture, TextureId};
use hashbrown::HashMap;
use spritefx_core::{Description, Source};
use std::sync::Arc;

/// The slot of an effect's textures that the frames come from.
pub const ATLAS_SLOT: u32 = 0;

const GUESSES: usize = 64;

/// An atlas and its companions.
#[derive(Clone, PartialEq)]
pub struct Artwork {
    pub atlas: Texture,
    /// Each with its slot, in the order of those.
    companions: Vec<(u32, Texture)>,
}

impl Artwork {
    pub fn new(atlas: &Texture) -> Self {
        Self {
            atlas: atlas.clone(),
            companions: Vec::new(),
        }
    }

    pub fn get(&self, slot: u32) -> Option<&Texture> {
        if slot == ATLAS_SLOT {
            return Some(&self.atlas);
        }
        let found = self.companions.iter().find(|(other, _)| *other == slot);
        found.map(|(_, texture)| texture)
    }

    /// Sets the atlas or a companion. Other holders of `this` keep what they have.
    pub fn set(this: &mut Arc<Self>, slot: u32, texture: &Texture) {
        if this.get(slot) == Some(texture) {
            return;
        }
        let artwork = Arc::make_mut(this);
        if slot == ATLAS_SLOT {
            artwork.atlas = texture.clone();
            return;
        }
        artwork.companions.retain(|(other, _)| *other != slot);
        artwork.companions.push((slot, texture.clone()));
        artwork.companions.sort_by_key(|(slot, _)| *slot);
    }

    /// The texture for an input that an effect reads by frame, unless it is unset and may be.
    pub fn texture(&self, effect: &Description, source: Source) -> Result<Option<&Texture>, Error> {
        let Source::Texture(slot @ 1..) = source else {
            return Ok(Some(&self.atlas));
        };
        let described = &effect.textures[slot as usize];
        if described.may_be_blank && self.get(slot).is_none() {
            return Ok(None);
        }
        let name = &described.name;
        let texture = self.get(slot).ok_or_else(|| Error::MissingCompanion {
            name: name.to_string(),
            atlas_size: self.atlas.size(),
        })?;
        let [size, wanted] = [texture, &self.atlas].map(Texture::size);
        if size != wanted {
            return Err(Error::UnsuitableTexture(format!(
                "the companion `{name}` is {}x{}, and its atlas is {}x{}",
                size[0], size[1], wanted[0], wanted[1]
            )));
        }
        Ok(Some(texture))
    }

    /// The texels of the picture that an effect sees on a sprite of the atlas.
    pub fn picture_size(&self, sprite: &Sprite) -> [f32; 2] {
        self.atlas
            .regions()
            .picture_size(sprite.region_index(), sprite.size)
    }

    pub fn has_companions(&self) -> bool {
        !self.companions.is_empty()
    }

    /// Numbers that change whenever its textures or their texels do, unless those are live.
    pub fn stamp(&self) -> impl Iterator<Item = u32> {
        let companions = self.companions.iter().map(|(_, texture)| texture);
        let textures = [&self.atlas].into_iter().chain(companions);
        textures.flat_map(|texture| [texture.id(), texture.generation() as u32])
    }
}

/// The atlases of a batch, or of a group of a list. There is at least one.
#[derive(Clone)]
pub struct Atlases {
    all: Vec<Arc<Artwork>>,
    indices: HashMap<TextureId, u32>,
    /// The atlases' ids, in order.
    ids: Vec<TextureId>,
    /// By an id's lowest bits, the index of an atlas that has them. It saves most hashing.
    guesses: [u8; GUESSES],
}

impl Atlases {
    pub fn new(first: Arc<Artwork>) -> Self {
        Self {
            indices: HashMap::from([(first.atlas.id(), 0)]),
            ids: vec![first.atlas.id()],
            guesses: [0; GUESSES],
            all: vec![first],
        }
    }

    pub fn all(&self) -> &[Arc<Artwork>] {
        &self.all
    }

    pub fn ids(&self) -> &[TextureId] {
        &self.ids
    }

    #[inline]
    pub fn index_of(&self, texture: TextureId) -> Option<u32> {
        let guess = self.guesses[texture as usize % GUESSES];
        if self.ids.get(usize::from(guess)) == Some(&texture) {
            return Some(guess.into());
        }
        self.indices.get(&texture).copied()
    }

    /// The artwork of a sprite that has been checked against these atlases.
    pub fn of(&self, sprite: &Sprite) -> &Artwork {
        &self.all[self.indices[&sprite.texture] as usize]
    }

    pub fn assign(&mut self, artworks: &[Arc<Artwork>]) {
        if self.all != artworks {
            artworks.clone_into(&mut self.all);
            self.renumber();
        }
    }

    /// Adds an atlas, unless it is there.
    pub fn add(&mut self, atlas: &Texture) -> &mut Arc<Artwork> {
        let index = self.indices.entry(atlas.id()).or_insert_with(|| {
            self.all.push(Arc::new(Artwork::new(atlas)));
            self.guesses[atlas.id() as usize % GUESSES] = self.ids.len() as u8;
            self.ids.push(atlas.id());
            self.all.len() as u32 - 1
        });
        &mut self.all[*index as usize]
    }

    /// Removes an atlas, unless it is the only one.
    pub fn remove(&mut self, atlas: &Texture) {
        if let Some(index) = self.index_of(atlas.id()).filter(|_| self.all.len() > 1) {
            self.all.remove(index as usize);
            self.renumber();
        }
    }

    pub fn set_first(&mut self, first: &Arc<Artwork>) {
        let index = self.index_of(first.atlas.id());
        self.all[0] = first.clone();
        if let Some(twin @ 1..) = index {
            self.all.remove(twin as usize);
        }
        if index != Some(0) {
            self.renumber();
        }
    }

    fn renumber(&mut self) {
        self.ids = self.all.iter().map(|artwork| artwork.atlas.id()).collect();
        self.indices = self.ids.iter().copied().zip(0..).collect();
        for (index, &id) in self.ids.iter().enumerate() {
            self.guesses[id as usize % GUESSES] = index as u8;
        }
    }
}
