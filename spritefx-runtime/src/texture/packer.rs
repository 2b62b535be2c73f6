//! Finds each frame of an atlas a place that no other frame overlaps.

/// A frame stays where it is if that is free. Otherwise it goes on a shelf in the spare room: below
/// the atlas, and then in columns to its right, each as wide as the atlas or as its widest frame.
pub struct Packer {
    atlas: [u32; 2],
    max_side: u32,
    /// Which texels of the atlas belong to a frame that stayed.
    is_taken: Vec<bool>,
    /// The left edge of the current column.
    column: u32,
    column_width: u32,
    /// The top left corner of the free part of the current shelf.
    cursor: [u32; 2],
    shelf_height: u32,
    /// The far corner of the atlas and all the places.
    reach: [u32; 2],
}

impl Packer {
    /// `max_side` is that of the largest texture that the places may need.
    pub fn new(atlas: [u32; 2], max_side: u32) -> Self {
        Self {
            atlas,
            max_side,
            is_taken: vec![false; atlas[0] as usize * atlas[1] as usize],
            column: 0,
            column_width: atlas[0],
            cursor: [0, atlas[1]],
            shelf_height: 0,
            reach: atlas,
        }
    }

    /// The size of a texture that holds all the places. It grows by doubling.
    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| {
            let copies = self.reach[axis].div_ceil(self.atlas[axis]);
            (self.atlas[axis] * copies.next_power_of_two()).min(self.max_side)
        })
    }

    /// The top left corner of a frame's place, or `None` if there is no room.
    pub fn place(&mut self, [x, y, width, height]: [u32; 4]) -> Option<[u32; 2]> {
        let stride = self.atlas[0] as usize;
        let rows = (y..y + height).map(|row| {
            let start = row as usize * stride + x as usize;
            start..start + width as usize
        });
        // The whole atlas would leave every other frame to be moved.
        let is_whole = [width, height] == self.atlas;
        if is_whole || rows.clone().any(|row| self.is_taken[row].contains(&true)) {
            return self.shelve([width, height]);
        }
        for row in rows {
            self.is_taken[row].fill(true);
        }
        Some([x, y])
    }

    /// As [`Self::place`], for a frame that cannot stay where it is.
    pub fn shelve(&mut self, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        self.column_width = self.column_width.max(width);
        if self.cursor[0] + width > self.max_side.min(self.column + self.column_width) {
            self.cursor = [self.column, self.cursor[1] + self.shelf_height];
            self.shelf_height = 0;
        }
        if self.cursor[1] + height > self.max_side {
            self.column += self.column_width;
            self.cursor = [self.column, 0];
            self.shelf_height = 0;
        }
        let [x, y] = self.cursor;
        if x + width > self.max_side || y + height > self.max_side {
            return None;
        }
        self.cursor[0] += width;
        self.shelf_height = self.shelf_height.max(height);
        self.reach = [self.reach[0].max(x + width), self.reach[1].max(y + height)];
        Some([x, y])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_never_overlap_and_run_out_only_when_most_of_the_room_is_used() {
        let mut packer = Packer::new([24, 40], 64);
        let mut is_used = [[false; 64]; 64];
        let frames = (0..).map(|n| [n % 7, n % 23, 9 + n % 3, 8 + n % 2]);
        for frame in frames {
            let Some([left, top]) = packer.place(frame) else {
                break;
            };
            let [width, height] = packer.size();
            assert!(left + frame[2] <= width && top + frame[3] <= height);
            for row in &mut is_used[top as usize..][..frame[3] as usize] {
                let texels = &mut row[left as usize..][..frame[2] as usize];
                assert!(!texels.contains(&true), "{frame:?} at {left},{top}");
                texels.fill(true);
            }
        }
        let used = is_used.as_flattened().iter().filter(|&&is| is).count();
        assert!(used > 64 * 64 / 2, "{used}");
    }
}
