//! An error, over the picture.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Color32, Rect, Ui};

const PAPER: Color32 = Color32::from_rgb(46, 10, 14);
const INK: Color32 = Color32::from_rgb(255, 215, 210);
/// The part of the picture's height that it may cover. More of it scrolls.
const MAX_SHARE: f32 = 0.6;

pub fn show(ui: &mut Ui, rect: Rect, error: &str) {
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    let mut text = LayoutJob::default();
    for (run, is_marked) in runs(error) {
        let mut format = TextFormat::simple(font.clone(), INK);
        if is_marked {
            format.color = PAPER;
            format.background = INK;
        }
        text.append(&run, 0.0, format);
    }
    let frame = egui::Frame::new()
        .fill(PAPER.gamma_multiply(0.92))
        .inner_margin(10)
        .corner_radius(4);
    let mut overlay = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(10.0)));
    frame.show(&mut overlay, |ui| {
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::vertical()
            .max_height(rect.height() * MAX_SHARE)
            .min_scrolled_height(0.0)
            .auto_shrink([false, true])
            .show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
    });
}

/// The text in runs, of which some are marked. A row of carets would point at the wrong place
/// once the code above it has wrapped, so that code is marked instead.
fn runs(error: &str) -> Vec<(String, bool)> {
    let mut runs = Vec::new();
    let mut lines = error.trim_end().lines().peekable();
    while let Some(line) = lines.next() {
        // A column is a byte only in ASCII.
        let is_ascii =
            |carets: &std::ops::Range<usize>| line.get(..carets.end).is_some_and(str::is_ascii);
        match lines.peek().and_then(|next| carets(next)).filter(is_ascii) {
            Some(carets) => {
                lines.next();
                runs.push((line[..carets.start].to_owned(), false));
                runs.push((line[carets.clone()].to_owned(), true));
                runs.push((line[carets.end..].to_owned(), false));
            }
            None => runs.push((line.into(), false)),
        }
        if lines.peek().is_some() {
            runs.push(("\n".into(), false));
        }
    }
    runs
}

/// The columns of a line that holds only a margin and carets.
fn carets(line: &str) -> Option<std::ops::Range<usize>> {
    let before = line.trim_end_matches('^');
    (before.trim() == "|" && before.len() < line.len()).then_some(before.len()..line.len())
}

#[test]
fn carets_become_a_mark_unless_they_cannot_be_placed() {
    let marked = runs("12 | a = bad;\n   |     ^^^\n   = help");
    let text: String = marked.iter().map(|(run, _)| &**run).collect();
    assert_eq!(text, "12 | a = bad;\n   = help");
    assert_eq!(marked[1], ("bad".into(), true));
    for kept in ["1 | \u{732b} bad\n  |    ^^^", "1 | a\n  |  ^"] {
        let text: String = runs(kept).into_iter().map(|(run, _)| run).collect();
        assert_eq!(text, kept);
    }
}
