//! Shares a list's sprites out among as few draws as their order allows.
//!
//! A sprite goes to the end of the earliest draw of its page that is no earlier than any sprite
//! which it may overlap. So at every pixel the sprites are still drawn in the order given.

use super::bounds::Bounds;
use super::grid::Grid;
use crate::view::View;

/// One sprite of a list.
pub struct Entry {
    /// Its index among the members of the groups.
    pub member: usize,
    pub page: usize,
    pub bounds: Bounds,
}

/// The sprites of one draw call.
#[derive(Clone, Copy)]
pub struct Run {
    pub page: usize,
    pub sprites: u32,
}

#[derive(Default)]
pub struct Order {
    pub runs: Vec<Run>,
    /// For each sprite, the index of its run.
    pub run_of: Vec<u32>,
    /// For each page, the indices of its runs in order.
    runs_by_page: Vec<Vec<u32>>,
    /// One for each view.
    grids: Vec<Grid>,
}

impl Order {
    /// Joins only neighbours.
    pub fn keep(&mut self, entries: &[Entry], pages: usize) {
        self.begin(pages);
        for entry in entries {
            self.place(entry.page, self.last_run());
        }
    }

    /// Also joins sprites to earlier runs, where that changes the picture in none of the views.
    pub fn merge(&mut self, entries: &[Entry], pages: usize, views: &[View]) {
        self.begin(pages);
        self.grids.resize_with(views.len(), Grid::default);
        for (grid, view) in self.grids.iter_mut().zip(views) {
            grid.reset(view, entries.iter().map(|entry| &entry.bounds));
        }
        for (number, entry) in entries.iter().enumerate() {
            let overlapped = self.grids.iter().map(|grid| grid.last_draw(number));
            let run = self.place(entry.page, overlapped.max().unwrap_or(0));
            for grid in &mut self.grids {
                grid.add(number, run);
            }
        }
    }

    fn begin(&mut self, pages: usize) {
        self.runs.clear();
        self.run_of.clear();
        let kept = self.runs_by_page.len().max(pages);
        self.runs_by_page.resize_with(kept, Vec::new);
        for runs in &mut self.runs_by_page[..pages] {
            runs.clear();
        }
    }

    fn last_run(&self) -> u32 {
        self.runs.len().saturating_sub(1) as u32
    }

    /// Puts the next sprite in the first run of its page from `earliest` on, or in a new one.
    fn place(&mut self, page: usize, earliest: u32) -> u32 {
        let own = &mut self.runs_by_page[page];
        let found = own.partition_point(|&run| run < earliest);
        if found == own.len() {
            own.push(self.runs.len() as u32);
            self.runs.push(Run { page, sprites: 0 });
        }
        let run = own[found];
        self.runs[run as usize].sprites += 1;
        self.run_of.push(run);
        run
    }
}
