//! Sorts a list's sprites into groups and pages.
//!
//! The sprites of a group have equal setups, the same depth and the same `shared` parameters. Its
//! atlases are shared out among pages, and one draw call could hold the sprites of a page.

use crate::sprite::artwork::Artwork;
use crate::sprite::instance::{Sprite, instance_words};
use crate::sprite::material::{Setup, SpriteMaterial};
use crate::sprite::supplement::Needs;
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

pub struct Group {
    pub setup: Arc<Setup>,
    pub depth: f32,
    /// The words of one instance.
    pub stride: usize,
    /// The sum of its sprites' areas in the world.
    pub area: f32,
    pub sprites: usize,
    pub needs: Needs,
    /// Its pages' indices among those of all the groups.
    pub pages: Range<usize>,
    /// Where [`Groups::artworks`] has its own.
    artworks: Range<usize>,
    /// Where [`Groups::words`] has the key that tells it from the others.
    key: Range<usize>,
    /// Where that has its first sprite's uniform struct.
    params: Range<usize>,
}

/// The sprites of a group that were pushed with one artwork.
pub struct Member {
    pub group: usize,
    artwork: Arc<Artwork>,
    /// The index of that among its group's.
    pub atlas: u32,
    /// The index of its page among those of all the groups.
    pub page: usize,
}

#[derive(Default)]
pub struct Groups {
    groups: Vec<Group>,
    members: Vec<Member>,
    /// The members' indices, by their groups and the addresses of their artworks.
    member_indices: HashMap<(usize, usize), usize>,
    /// The same indices, by their groups and the ids of their textures.
    sorted: Vec<usize>,
    /// Group by group, the different artworks of the members.
    artworks: Vec<Arc<Artwork>>,
    /// For [`Self::twin_number`].
    with_companions: Vec<Arc<Artwork>>,
    /// For each page, its group.
    page_groups: Vec<usize>,
    words: Vec<u32>,
    /// By group, the sprites that need scratch space, each with the first word of its instance.
    kept: Vec<Vec<(Sprite, usize)>>,
    /// The groups' indices, by their keys.
    table: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// Equal setups have one number.
    numbers: HashMap<Arc<Setup>, u32>,
    /// The same by address, as comparing setups is slow. Holding each keeps its address its own.
    addresses: HashMap<usize, (u32, Arc<Setup>)>,
}

impl Groups {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.members.clear();
        self.with_companions.clear();
        self.member_indices.clear();
        self.artworks.clear();
        self.words.clear();
        self.kept.iter_mut().for_each(Vec::clear);
        self.table.clear();
        self.numbers.clear();
        self.addresses.clear();
    }

    pub fn all(&self) -> &[Group] {
        &self.groups
    }

    /// A uniform struct that has a group's `shared` parameters.
    pub fn params(&self, group: &Group) -> &[u32] {
        &self.words[group.params.clone()]
    }

    pub fn member(&self, index: usize) -> &Member {
        &self.members[index]
    }

    pub fn artworks(&self, group: &Group) -> &[Arc<Artwork>] {
        &self.artworks[group.artworks.clone()]
    }

    pub fn page_count(&self) -> usize {
        self.page_groups.len()
    }

    pub fn of_page(&self, page: usize) -> &Group {
        &self.groups[self.page_groups[page]]
    }

    /// Counts a sprite with this uniform struct and area, and gives the index of its member.
    pub fn add<E>(
        &mut self,
        material: &SpriteMaterial<E>,
        params: &[u32],
        area: f32,
        needs: Needs,
    ) -> usize {
        let twin = self.twin_number(material);
        let group = self.find(&material.setup, material.depth, twin, params);
        self.groups[group].area += area;
        self.groups[group].sprites += 1;
        self.groups[group].needs.add(needs);
        let key = (group, Arc::as_ptr(&material.artwork).addr());
        *self.member_indices.entry(key).or_insert_with(|| {
            self.members.push(Member {
                group,
                artwork: material.artwork.clone(),
                atlas: 0,
                page: 0,
            });
            self.members.len() - 1
        })
    }

    /// Gives each member its atlas and its page. They do not depend on the order of the sprites,
    /// so that bindings last from frame to frame.
    pub fn paginate(&mut self) {
        let members = &mut self.members;
        self.sorted.clear();
        self.sorted.extend(0..members.len());
        self.sorted.sort_unstable_by(|&first, &second| {
            let [first, second] = [&members[first], &members[second]];
            let by_ids = || first.artwork.stamp().cmp(second.artwork.stamp());
            first.group.cmp(&second.group).then_with(by_ids)
        });
        self.artworks.clear();
        self.page_groups.clear();
        for &index in &self.sorted {
            let member = &mut members[index];
            let group = &mut self.groups[member.group];
            let is_first = self.page_groups.last() != Some(&member.group);
            if is_first {
                group.artworks.start = self.artworks.len();
                group.pages.start = self.page_groups.len();
            }
            if is_first || self.artworks.last() != Some(&member.artwork) {
                self.artworks.push(member.artwork.clone());
            }
            group.artworks.end = self.artworks.len();
            let atlas = group.artworks.len() - 1;
            member.atlas = atlas as u32;
            member.page = group.pages.start + atlas / group.setup.atlases_per_page();
            group.pages.end = member.page + 1;
            self.page_groups.resize(group.pages.end, member.group);
        }
    }

    /// Notes a sprite that needs scratch space, whose instance starts at the word `start`.
    pub fn keep(&mut self, group: usize, sprite: Sprite, start: usize) {
        if self.kept.len() <= group {
            self.kept.resize_with(group + 1, Vec::new);
        }
        self.kept[group].push((sprite, start));
    }

    /// What [`Self::keep`] has noted for a group.
    pub fn kept(&self, group: usize) -> &[(Sprite, usize)] {
        self.kept.get(group).map_or(&[], Vec::as_slice)
    }

    /// Scratch space finds a sprite's companions by its atlas. So where one atlas comes with
    /// different ones, each set has a number, and groups of its own.
    fn twin_number<E>(&mut self, material: &SpriteMaterial<E>) -> u32 {
        let artwork = &material.artwork;
        if !artwork.has_companions() || material.effect().addresses == 0 {
            return 0;
        }
        let twins = || {
            self.with_companions
                .iter()
                .filter(|it| it.atlas == artwork.atlas)
        };
        if let Some(number) = twins().position(|twin| twin == artwork) {
            return 1 + number as u32;
        }
        let number = twins().count() as u32;
        self.with_companions.push(artwork.clone());
        1 + number
    }

    fn find(&mut self, setup: &Arc<Setup>, depth: f32, twin: u32, params: &[u32]) -> usize {
        let number = self.number(setup);
        let start = self.words.len();
        self.words.extend([number, depth.to_bits(), twin]);
        let shared = setup.shared_words.iter().map(|&word| params[word]);
        self.words.extend(shared);
        let end = self.words.len();

        let key = &self.words[start..];
        let key_of = |&index: &usize| &self.words[self.groups[index].key.clone()];
        let is_same = |index: &usize| key_of(index) == key;
        let hash = |index: &usize| self.hasher.hash_one(key_of(index));
        match self.table.entry(self.hasher.hash_one(key), is_same, hash) {
            Entry::Occupied(entry) => {
                self.words.truncate(start);
                *entry.get()
            }
            Entry::Vacant(entry) => {
                self.words.extend_from_slice(params);
                let index = *entry.insert(self.groups.len()).get();
                self.groups.push(Group {
                    setup: setup.clone(),
                    depth,
                    stride: instance_words(setup.material.effect()),
                    area: 0.0,
                    sprites: 0,
                    needs: Needs::default(),
                    pages: 0..0,
                    artworks: 0..0,
                    key: start..end,
                    params: end..self.words.len(),
                });
                index
            }
        }
    }

    fn number(&mut self, setup: &Arc<Setup>) -> u32 {
        let next = self.numbers.len() as u32;
        let by_value = || {
            (
                *self.numbers.entry(setup.clone()).or_insert(next),
                setup.clone(),
            )
        };
        let known = self.addresses.entry(Arc::as_ptr(setup).addr());
        known.or_insert_with(by_value).0
    }
}
