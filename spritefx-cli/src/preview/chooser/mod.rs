//! The dialog that chooses an effect of the library, or a file.

mod kind;

pub use kind::Kind;

use super::document::Slot;
use eframe::egui::{self, Button, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui};
use std::path::{Path, PathBuf};

const MAX_SIZE: egui::Vec2 = egui::vec2(780.0, 520.0);
/// Between the dialog's contents and the window's edge.
const MARGIN: f32 = 32.0;

/// What the choice is for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Stage,
    /// A slot, and its label.
    Image(Slot, String),
    Preset,
}

pub enum Answer {
    /// A file, or the name of an effect of the library.
    Chosen(PathBuf),
    Cancelled,
}

struct Entry {
    name: String,
    summary: &'static str,
    path: PathBuf,
    is_folder: bool,
}

pub struct Chooser {
    pub purpose: Purpose,
    /// Where the files that are listed are, or would be.
    folder: PathBuf,
    shows_library: bool,
    entries: std::io::Result<Vec<Entry>>,
    query: String,
    /// The entry that Enter takes, among those that match the query.
    marked: usize,
    /// Why the last choice was refused.
    pub refusal: Option<String>,
}

impl Purpose {
    fn kinds(&self) -> &[Kind] {
        match self {
            Self::Stage => &[Kind::Shader],
            Self::Image(Slot::SPRITE, _) => &[Kind::Image, Kind::Sheet],
            Self::Image(..) => &[Kind::Image],
            Self::Preset => &[Kind::Preset],
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Stage => "Add an effect".into(),
            Self::Image(Slot::SPRITE, _) => "Choose an image, or the JSON of a sheet".into(),
            Self::Image(_, label) => format!("Choose an image: {label}"),
            Self::Preset => "Load a preset".into(),
        }
    }
}

impl Chooser {
    pub fn new(purpose: Purpose, folder: &Path) -> Self {
        let mut chooser = Self {
            shows_library: purpose == Purpose::Stage,
            purpose,
            folder: std::path::absolute(Path::new(".").join(folder)).unwrap_or_default(),
            entries: Ok(Vec::new()),
            query: String::new(),
            marked: 0,
            refusal: None,
        };
        chooser.list();
        chooser
    }

    fn list(&mut self) {
        self.query.clear();
        self.marked = 0;
        self.entries = match self.shows_library {
            true => Ok(library()),
            false => folder_entries(&self.folder, self.purpose.kinds()),
        };
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = folder;
        self.shows_library = false;
        self.list();
    }

    /// Those whose names start with the query come first, and those that only mention it last.
    fn matches(&self) -> Vec<&Entry> {
        let simple = |text: &str| text.to_lowercase().replace(['_', '-'], " ");
        let query = simple(self.query.trim());
        let rank = |entry: &Entry| match simple(&entry.name).find(&query) {
            Some(at) => Some(at.min(1)),
            None => simple(entry.summary).contains(&query).then_some(2),
        };
        let entries = self.entries.iter().flatten();
        let mut ranked: Vec<_> = entries.filter_map(|it| Some((rank(it)?, it))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The file or folder that the query names, if it is written as a path.
    fn typed_path(&self) -> Option<PathBuf> {
        // Windows puts quotes round a path that is copied.
        let text = self.query.trim().trim_matches('"');
        let path = match text.strip_prefix("~/") {
            Some(rest) => std::env::home_dir()?.join(rest),
            None => self.folder.join(text),
        };
        (text.contains(['/', '\\', '.']) && path.exists()).then_some(path)
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Answer> {
        let room = context.content_rect().size() - egui::Vec2::splat(2.0 * MARGIN);
        let modal = egui::Modal::new(egui::Id::unique("chooser")).show(context, |ui| {
            ui.set_width(room.x.min(MAX_SIZE.x));
            ui.set_height(room.y.min(MAX_SIZE.y));
            self.heading(ui);
            self.contents(ui)
        });
        let should_close = modal.should_close();
        match modal.inner {
            Some((path, true)) => self.enter(path),
            Some((path, false)) => return Some(Answer::Chosen(path)),
            None => {}
        }
        should_close.then_some(Answer::Cancelled)
    }

    fn heading(&mut self, ui: &mut Ui) {
        let title = |ui: &mut Ui| _ = ui.heading(self.purpose.title());
        let cancel = |ui: &mut Ui| {
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        };
        egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, title, cancel);
        ui.horizontal(|ui| {
            if self.purpose == Purpose::Stage {
                for (is_library, name) in [(true, "Library"), (false, "Files")] {
                    let tab = ui.selectable_value(&mut self.shows_library, is_library, name);
                    if tab.clicked() {
                        self.list();
                    }
                }
            }
            if !self.shows_library {
                let parent = self.folder.parent().map(Path::to_owned);
                let up = ui.add_enabled(parent.is_some(), Button::new("Up"));
                if let Some(parent) = parent.filter(|_| up.clicked()) {
                    self.enter(parent);
                }
                ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
            }
        });
    }

    /// Gives what was picked, and whether it is a folder.
    fn contents(&mut self, ui: &mut Ui) -> Option<(PathBuf, bool)> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let search = TextEdit::singleline(&mut self.query)
            .hint_text("Search, type a path, or drop a file here")
            .desired_width(f32::INFINITY);
        let search = ui.add(search);
        search.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Search"));
        if ui.memory(|memory| memory.focused().is_none()) {
            search.request_focus();
        }
        if search.changed() {
            self.marked = 0;
        }
        let last = self.matches().len().saturating_sub(1);
        let moved = (self.marked + usize::from(down)).saturating_sub(up.into());
        self.marked = moved.min(last);

        let unreadable = self.entries.as_ref().err();
        let unreadable = unreadable.map(|error| format!("cannot read the folder: {error}"));
        if let Some(problem) = self.refusal.clone().or(unreadable) {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        }
        let matches = self.matches();
        let typed = self.typed_path();
        match (&typed, matches.is_empty()) {
            (Some(path), _) => _ = ui.weak(format!("Enter opens {}", path.display())),
            (None, true) => _ = ui.weak("Nothing here matches."),
            (None, false) => {}
        }
        let has_moved = up || down || search.changed();
        let clicked = rows(ui, &matches, self.marked, has_moved);
        if let Some(path) = typed.filter(|_| enter) {
            let path = if path.is_dir() {
                path.canonicalize().ok()?
            } else {
                path
            };
            return Some((path.clone(), path.is_dir()));
        }
        let entry = matches.get(clicked.or(enter.then_some(self.marked))?)?;
        Some((entry.path.clone(), entry.is_folder))
    }
}

/// Gives the index of the one that was clicked. Only those in view are laid out.
fn rows(ui: &mut Ui, entries: &[&Entry], marked: usize, has_moved: bool) -> Option<usize> {
    let height = ui.spacing().interact_size.y;
    let pitch = height + ui.spacing().item_spacing.y;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let mut area = ScrollArea::vertical().auto_shrink(false);
    if has_moved {
        let centered = (marked as f32 + 0.5) * pitch - ui.available_height() / 2.0;
        area = area.vertical_scroll_offset(centered.max(0.0));
    }
    let mut clicked = None;
    area.show_rows(ui, height, entries.len(), |ui, range| {
        for index in range {
            let Entry { name, summary, .. } = entries[index];
            let mut text = egui::text::LayoutJob::default();
            let parts = [
                RichText::new(name).strong(),
                RichText::new(format!("   {summary}")),
            ];
            for part in parts {
                part.append_to(
                    &mut text,
                    ui.style(),
                    Default::default(),
                    egui::Align::Center,
                );
            }
            let button = Button::selectable(index == marked, (text, egui::Atom::grow()))
                .truncate()
                .min_size(egui::vec2(ui.available_width(), height));
            let response = ui.add(button);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
            if response.clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

fn library() -> Vec<Entry> {
    let entry = |effect: &spritefx_effects::File| Entry {
        name: effect.name.into(),
        summary: effect.summary(),
        path: effect.name.into(),
        is_folder: false,
    };
    spritefx_effects::EFFECTS.iter().map(entry).collect()
}

/// Its folders, and then its files that could be of these kinds. Hidden ones are left out.
fn folder_entries(folder: &Path, kinds: &[Kind]) -> std::io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for item in std::fs::read_dir(folder)?.flatten() {
        let path = item.path();
        let name = item.file_name().to_string_lossy().into_owned();
        let is_folder = path.is_dir();
        if !name.starts_with('.') && (is_folder || kinds.iter().any(|kind| kind.may_be(&path))) {
            entries.push(Entry {
                name: if is_folder { name + "/" } else { name },
                summary: "",
                path,
                is_folder,
            });
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}
