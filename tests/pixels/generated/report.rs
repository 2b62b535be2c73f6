//! Tallies a run, and writes what failed.

use super::case::Case;
use super::route::Result;
use super::verdict::{TOLERANCE, Verdict, premultiplied};
use crate::rig::Picture;
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// The failures of lowest seed, which the report shows in full and the contact sheet draws.
const MAX_DETAILED: usize = 48;
const SHEET_COLUMNS: u32 = 3;
/// The room for one picture, in pixels.
const PANEL_SIDE: u32 = 204;
const PAPER: Rgba<u8> = Rgba([24, 24, 24, 255]);
const MARK: Rgba<u8> = Rgba([255, 255, 0, 255]);

#[derive(Default)]
pub struct Tally {
    pub cases: usize,
    pub failed: usize,
    pub blank: usize,
    pub keep_transparency: usize,
    /// The cases that pass, by their largest difference.
    passed_by_difference: [usize; TOLERANCE as usize + 1],
    /// The most borderline pixels in a case that passes, and its seed.
    most_borderline: (usize, u64),
}

struct Detail {
    text: String,
    panels: Option<RgbaImage>,
}

pub struct Report {
    folder: Option<PathBuf>,
    pub tallies: BTreeMap<&'static str, Tally>,
    /// One line for each failure, by seed.
    failures: BTreeMap<u64, String>,
    details: BTreeMap<u64, Detail>,
}

impl Report {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            tallies: BTreeMap::new(),
            failures: BTreeMap::new(),
            details: BTreeMap::new(),
        }
    }

    pub fn total(&self, count: fn(&Tally) -> usize) -> usize {
        self.tallies.values().map(count).sum()
    }

    pub fn add(&mut self, seed: u64, case: &Case, outcome: &Result<Verdict>) {
        let tally = self.tallies.entry(case.comparison).or_default();
        tally.cases += 1;
        let problem = match outcome {
            Ok(verdict) => {
                tally.blank += usize::from(verdict.is_blank());
                tally.keep_transparency += usize::from(verdict.keeps_transparency);
                let Some(&first) = verdict.wrong.first() else {
                    tally.passed_by_difference[usize::from(verdict.difference)] += 1;
                    tally.most_borderline = tally.most_borderline.max((verdict.borderline, seed));
                    return;
                };
                let width = verdict.reference.size[0] as usize;
                format!(
                    "{} pixels, by up to {}; at {},{} the reference has {:?} and the subject {:?}",
                    verdict.wrong.len(),
                    verdict.difference,
                    first % width,
                    first / width,
                    verdict.reference.pixels[first],
                    verdict.subject.pixels[first],
                )
            }
            Err(error) => error.to_string(),
        };
        tally.failed += 1;
        let scene = &case.scene;
        let line = format!(
            "seed {seed}: {} ({:?}, {:?}, {}x): {problem}",
            case.comparison, scene.filter, scene.blend, scene.samples
        );
        let detail = Detail {
            text: format!("{line}\n{case}"),
            panels: outcome.as_ref().ok().map(panels),
        };
        if let Some(folder) = &self.folder {
            save_case(&folder.join(format!("cases/{seed}")), case, &detail).unwrap();
        }
        self.failures.insert(seed, line);
        self.details.insert(seed, detail);
        if self.details.len() > MAX_DETAILED {
            self.details.pop_last();
        }
    }

    /// Writes `report.txt` and, if any picture is wrong, `sheet.png`.
    pub fn save(&self) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        std::fs::create_dir_all(folder)?;
        let mut seeds = Vec::new();
        let mut cells = Vec::new();
        let mut details = String::new();
        for (seed, detail) in &self.details {
            details += &format!("\n=== {}", detail.text);
            if let Some(panels) = &detail.panels {
                seeds.push(seed);
                cells.push(panels);
            }
        }
        let mut text = self.to_string();
        if !cells.is_empty() {
            text += "\nsheet.png has the reference, the subject and the wrong pixels of seeds:\n";
            for row in seeds.chunks(SHEET_COLUMNS as usize) {
                text += &format!("{row:?}\n");
            }
            contact_sheet(&cells).save(folder.join("sheet.png"))?;
        }
        Ok(std::fs::write(folder.join("report.txt"), text + &details)?)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (comparison, tally) in &self.tallies {
            let (pixels, seed) = tally.most_borderline;
            writeln!(
                f,
                "{comparison}: {} of {} fail; {} keep transparency; {} are blank
  passes by largest difference, from 0: {:?}; most borderline pixels: {pixels} (seed {seed})",
                tally.failed,
                tally.cases,
                tally.keep_transparency,
                tally.blank,
                tally.passed_by_difference,
            )?;
        }
        for line in self.failures.values() {
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

fn save_case(folder: &Path, case: &Case, detail: &Detail) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("case.txt"), &detail.text)?;
    for (index, stage) in case.stages.iter().enumerate() {
        let name = format!("{index}-{}.glsl", stage.name);
        std::fs::write(folder.join(name), stage.source())?;
    }
    image_of(&case.scene.art.picture(), Rgba).save(folder.join("art.png"))?;
    if let Some(panels) = &detail.panels {
        panels.save(folder.join("pictures.png"))?;
    }
    Ok(())
}

fn image_of(picture: &Picture, show: impl Fn([u8; 4]) -> Rgba<u8>) -> RgbaImage {
    let [width, height] = picture.size;
    RgbaImage::from_fn(width, height, |x, y| show(picture.at(x, y)))
}

/// The reference, the subject and the wrong pixels, side by side and over black.
fn panels(verdict: &Verdict) -> RgbaImage {
    let dimmed = |picture: &Picture, divisor: u8| {
        image_of(picture, |pixel| {
            let [red, green, blue, _] = premultiplied(pixel).map(|level| level / divisor);
            Rgba([red, green, blue, 255])
        })
    };
    let [width, height] = verdict.reference.size;
    let mut marked = dimmed(&verdict.reference, 3);
    for &index in &verdict.wrong {
        marked.put_pixel(index as u32 % width, index as u32 / width, MARK);
    }
    let pictures = [
        dimmed(&verdict.reference, 1),
        dimmed(&verdict.subject, 1),
        marked,
    ];
    let zoom = (PANEL_SIDE / width.max(height)).max(1);
    let mut panels = RgbaImage::from_pixel(3 * PANEL_SIDE, PANEL_SIDE, PAPER);
    for (column, picture) in (0..).zip(&pictures) {
        let zoomed = imageops::resize(picture, width * zoom, height * zoom, FilterType::Nearest);
        imageops::replace(&mut panels, &zoomed, (column * PANEL_SIDE).into(), 0);
    }
    panels
}

fn contact_sheet(cells: &[&RgbaImage]) -> RgbaImage {
    let (width, height) = cells[0].dimensions();
    let rows = (cells.len() as u32).div_ceil(SHEET_COLUMNS);
    let mut sheet = RgbaImage::from_pixel(SHEET_COLUMNS * width, rows * height, PAPER);
    for (index, &cell) in (0..).zip(cells) {
        let x = index % SHEET_COLUMNS * width;
        let y = index / SHEET_COLUMNS * height;
        imageops::replace(&mut sheet, cell, x.into(), y.into());
    }
    sheet
}
