//! For each part of a viewport, the last draw that touches it.

use super::bounds::{Bounds, Rect};
use crate::view::View;
use std::ops::Range;

/// Cells are made just large enough that the grid has about this many for each sprite, and that
/// the mean sprite covers about this many. So the work is linear whatever the sprites' sizes.
const CELLS_PER_SPRITE: usize = 16;
/// A short list can afford this many cells.
const MIN_CELLS: usize = 4096;

#[derive(Default)]
pub struct Grid {
    /// For each sprite, the part of the viewport that it covers, if any.
    rects: Vec<Option<Rect>>,
    cells_per_pixel: f32,
    columns: usize,
    cells: Vec<u32>,
}

impl Grid {
    /// Makes an empty grid that suits these sprites, which are then known by their numbers.
    pub fn reset<'a>(&mut self, view: &View, sprites: impl Iterator<Item = &'a Bounds>) {
        let size = view.size();
        let visible = |bounds: &Bounds| {
            let [low, high] = bounds.on_screen(view).unwrap_or([[0.0; 2], size]);
            let low = low.map(|part| part.max(0.0));
            let high = [0, 1].map(|axis| high[axis].min(size[axis]));
            (low[0] <= high[0] && low[1] <= high[1]).then_some([low, high])
        };
        self.rects.clear();
        self.rects.extend(sprites.map(visible));

        let mut area = f64::from(size[0] * size[1]);
        let mut sides = f64::from(size[0] + size[1]);
        for [low, high] in self.rects.iter().flatten() {
            let [width, height] = [high[0] - low[0], high[1] - low[1]];
            area += f64::from(width * height);
            sides += f64::from(width + height);
        }
        let budget = (self.rects.len() * CELLS_PER_SPRITE).max(MIN_CELLS) as f64;
        let cell_side = (area / budget).sqrt().max(sides / budget).max(1.0);
        self.cells_per_pixel = cell_side.recip() as f32;

        let [columns, rows] = size.map(|side| self.cell_at(side) + 1);
        self.columns = columns;
        self.cells.clear();
        self.cells.resize(columns * rows, 0);
    }

    /// The last draw that may overlap a sprite, or 0.
    pub fn last_draw(&self, sprite: usize) -> u32 {
        let cells = self.rows(sprite).flat_map(|row| &self.cells[row]);
        cells.fold(0, |last, &draw| last.max(draw))
    }

    /// Records a sprite in a draw that is no earlier than its [`Self::last_draw`].
    pub fn add(&mut self, sprite: usize, draw: u32) {
        for row in self.rows(sprite) {
            self.cells[row].fill(draw);
        }
    }

    fn cell_at(&self, pixel: f32) -> usize {
        (pixel * self.cells_per_pixel) as usize
    }

    /// The cells that a sprite touches, row by row.
    fn rows(&self, sprite: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let [across, down] = [0, 1].map(|axis| match self.rects[sprite] {
            Some([low, high]) => self.cell_at(low[axis])..self.cell_at(high[axis]) + 1,
            None => 0..0,
        });
        let columns = self.columns;
        down.map(move |row| row * columns + across.start..row * columns + across.end)
    }
}
