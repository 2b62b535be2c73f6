//! Finds room for rectangles in the layers of a texture.

/// A rectangle of one layer, in texels from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub layer: u32,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Slot {
    /// A rectangle in the corner of the first layer.
    pub fn at_origin(size: [u32; 2]) -> Self {
        Self::default().with_size(size)
    }

    /// The rectangle of another size that has the same corner.
    pub fn with_size(self, [width, height]: [u32; 2]) -> Self {
        Self {
            width,
            height,
            ..self
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }
}

/// Rectangles of about one height stand side by side on a shelf. None is freed alone.
#[derive(Default)]
pub struct Shelves {
    /// The free end of each shelf that is still being filled.
    open: Vec<Slot>,
    /// For each layer in use, where its shelves end.
    bottoms: Vec<u32>,
}

impl Shelves {
    /// A place in a texture that has this many layers of the size `room`.
    pub fn allocate(&mut self, size: [u32; 2], room: [u32; 2], layers: u32) -> Option<Slot> {
        let [width, height] = size;
        if width > room[0] || height > room[1] {
            return None;
        }
        let shelf_height = shelf_height(height).min(room[1]);
        let fits = |free: &Slot| free.height == shelf_height && free.width >= width;
        let index = match self.open.iter().position(fits) {
            Some(index) => index,
            None => self.add_shelf([room[0], shelf_height], room[1], layers)?,
        };
        let free = &mut self.open[index];
        let slot = free.with_size(size);
        free.x += width;
        free.width -= width;
        Some(slot)
    }

    pub fn clear(&mut self) {
        self.open.clear();
        self.bottoms.clear();
    }

    /// Gives its index in `open`.
    fn add_shelf(&mut self, size: [u32; 2], layer_height: u32, layers: u32) -> Option<usize> {
        let [width, height] = size;
        self.bottoms.resize(layers as usize, 0);
        let has_room = |bottom: &u32| bottom + height <= layer_height;
        let layer = self.bottoms.iter().position(has_room)?;
        let shelf = Slot {
            layer: layer as u32,
            x: 0,
            y: self.bottoms[layer],
            width,
            height,
        };
        self.bottoms[layer] += height;

        // Of the shelves of one height only the two emptiest stay open, to keep the search short.
        let alike = (0..self.open.len()).filter(|&index| self.open[index].height == height);
        if alike.clone().count() > 1
            && let Some(fullest) = alike.min_by_key(|&index| self.open[index].width)
        {
            self.open.remove(fullest);
        }
        self.open.push(shelf);
        Some(self.open.len() - 1)
    }
}

/// Rounds up by at most an eighth, so that there are few heights.
fn shelf_height(height: u32) -> u32 {
    height.next_multiple_of((height.next_power_of_two() / 16).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_never_overlap_and_run_out_only_when_most_of_the_room_is_used() {
        let mut shelves = Shelves::default();
        let mut is_used = vec![[[false; 256]; 256]; 3];
        for size in (0..).map(|n| [5 + n % 23, 9 + n % 3 * 11]) {
            let Some(slot) = shelves.allocate(size, [256, 256], 3) else {
                break;
            };
            assert_eq!(slot.size(), size);
            let layer = &mut is_used[slot.layer as usize];
            for row in &mut layer[slot.y as usize..][..slot.height as usize] {
                let texels = &mut row[slot.x as usize..][..slot.width as usize];
                assert!(!texels.contains(&true), "{slot:?}");
                texels.fill(true);
            }
        }
        let texels = is_used.as_flattened().as_flattened();
        assert!(texels.iter().filter(|&&is| is).count() > texels.len() * 3 / 4);

        shelves.clear();
        assert_eq!(shelves.allocate([257, 1], [256, 256], 3), None);
        let whole = shelves.allocate([250, 250], [250, 250], 1);
        assert_eq!(whole, Some(Slot::at_origin([250, 250])));
    }
}
