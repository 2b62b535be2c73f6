//! Texture slots, regions and sheets.

use super::*;
use crate::atlas::Cut;
use crate::preview::chooser::Kind;

const MIX: &str = "uniform sampler2D uPaint; // @texture \"Paint\"
    void mainImage(out vec4 O, vec2 U) {
        O = texture(uPaint, vec2(0.5)) + texture(iChannel1, vec2(0.5));
    }";

/// Three frames of one colour each, of which the last is taller and stands on the same pivot.
const SHEET: &str = r#"{ "frames": [
    { "filename": "r", "frame": { "x": 0, "y": 0, "w": 4, "h": 4 }, "duration": 500,
      "pivot": { "x": 0.5, "y": 1 } },
    { "filename": "g", "frame": { "x": 4, "y": 0, "w": 4, "h": 4 }, "duration": 1000,
      "pivot": { "x": 0.5, "y": 1 } },
    { "filename": "b", "frame": { "x": 8, "y": 0, "w": 4, "h": 6 }, "duration": 500,
      "pivot": { "x": 0.5, "y": 1 } }],
  "meta": { "image": "hero.png", "frameTags": [
    { "name": "walk", "from": 0, "to": 1 },
    { "name": "jump", "from": 1, "to": 2, "direction": "reverse", "repeat": "1" }] } }"#;

fn with_sheet() -> Folder {
    let folder = Folder::new();
    let strip = RgbaImage::from_fn(12, 6, |x, _| Rgba([RED, GREEN, BLUE][x as usize / 4]));
    strip.save(folder.path("hero.png")).unwrap();
    folder.write("hero.json", SHEET);
    folder.write("plain.glsl", PLAIN);
    folder
}

#[test]
fn a_dropped_image_becomes_the_sprite_and_reloads_when_it_is_saved() {
    let mut window = Window::open(PLAIN.as_bytes());
    window.folder.fill("art.png", [3, 2], BLUE);
    window.drop_file("art.png");
    window.set(Role::SpinButton, "Zoom", 10.0);
    assert_eq!(window.bounds(BLUE)[2..], [30, 20]);

    window.folder.write("art.png", "half written");
    window.wait_until(|window| window.says("cannot read the image"));
    assert_eq!(window.middle(), BLUE);
    window.folder.fill("art.png", [5, 2], RED);
    window.wait_until(|window| window.middle() == RED);
    assert_eq!(window.bounds(RED)[2..], [50, 20]);
    assert!(!window.says("cannot read the image"));
}

#[test]
fn every_texture_has_a_slot_which_reloads_and_follows_its_stage() {
    let mut window = Window::open(MIX.as_bytes());
    assert!(window.says("needs an image for `Paint`"));
    assert!(!window.says("Channel 2"));
    window.folder.fill("red.png", [1, 1], RED);
    window.folder.fill("blue.png", [1, 1], BLUE);
    window.folder.write("notes.png", "no image");
    window.click("Choose Paint");
    window.click("notes.png");
    assert!(window.says("cannot read the image"));
    window.search("red");
    assert_eq!(window.middle(), RED);
    // A file that is dropped on the chooser is its answer.
    window.click("Choose Channel 1");
    window.drop_file("blue.png");
    assert_eq!(window.middle(), [255, 0, 255, 255]);

    window.folder.write("plain.glsl", PLAIN);
    window.drop_file("plain.glsl");
    window.click("Move plain up");
    window.folder.fill("red.png", [2, 2], GREEN);
    window.wait_until(|window| window.middle() == [0, 255, 255, 255]);
    window.click("Clear Channel 1");
    assert_eq!(window.middle(), GREEN);
    window.click("Undo");
    assert_eq!(window.middle(), [0, 255, 255, 255]);
}

#[test]
fn the_image_that_a_shader_names_is_waited_for() {
    let shader = MIX.replace("\"Paint\"", "\"Paint\" = \"paint.png\"");
    let mut window = Window::open(shader.as_bytes());
    assert!(window.says("cannot read the image"));
    window.folder.fill("paint.png", [1, 1], GREEN);
    window.wait_until(|window| !window.says("cannot read the image"));
    assert_eq!(window.middle(), GREEN);
}

#[test]
fn a_backdrop_lies_behind_the_sprite_which_reads_it() {
    const TEAL: [u8; 4] = [0, 200, 150, 255];
    let folder = Folder::new();
    folder.fill("level.png", [36, 36], TEAL);
    let shader = "#include <spritefx/backdrop.glsl>\n\
        void mainImage(out vec4 O, vec2 U) { O = behind().gbra; }";
    folder.write("lens.glsl", shader);
    let mut window = folder.open("@lens.glsl --sprite");
    // Until there is one, a built-in image stands in.
    assert_eq!(window.preview().document.error(), None);
    window.click("Choose Backdrop");
    window.click("level.png");
    let pixels = window.pixels();
    let count = |color: [u8; 4]| pixels.iter().filter(|&&pixel| pixel == color).count();
    // The built-in sprite is 32 texels a side, and both have one zoom.
    let sprite = count([200, 150, 0, 255]);
    assert!(sprite > 0);
    assert_eq!(count(TEAL) * 32 * 32, sprite * (36 * 36 - 32 * 32));

    window.folder.fill("level.png", [36, 36], RED);
    window.wait_until(|window| window.middle() == BLUE);
}

#[test]
fn moving_a_region_does_not_shrink_it() {
    let mut window = with_sheet().open("@plain.glsl --channel0 @hero.png --region 0,0,4,4");
    let cut = |window: &Window| window.preview().document.cut();
    window.set(Role::SpinButton, "Left", 11.0);
    window.set(Role::SpinButton, "Top", 5.0);
    assert_eq!(
        (cut(&window), window.middle()),
        (Cut::Rect([8, 2, 4, 4]), BLUE)
    );
    window.set(Role::SpinButton, "Width", 6.0);
    assert_eq!(cut(&window), Cut::Rect([6, 2, 6, 4]));
    // It is moved into an image that is saved smaller, and back again.
    for (width, left) in [(7, 1), (12, 6)] {
        window.folder.fill("hero.png", [width, 6], RED);
        window.wait_until(|window| cut(window) == Cut::Rect([left, 2, 6, 4]));
    }
    window.click("All");
    assert_eq!(cut(&window), Cut::Whole);
}

#[test]
fn a_sheet_plays_by_tag_with_its_durations_and_pivots() {
    let mut window = with_sheet().open("@plain.glsl");
    window.drop_files(&["hero.json", "hero.png"]);
    for (time, color) in [(0.4, RED), (0.6, GREEN), (1.4, GREEN), (1.6, RED)] {
        window.slide("Time", time);
        assert_eq!(window.middle(), color, "{time}");
    }
    window.pick("Show", "jump");
    assert!(window.preview().clock.is_playing);
    let feet = [(0.6, GREEN), (1.6, BLUE)].map(|(time, color)| {
        window.slide("Time", time);
        let [left, top, _, height] = window.bounds(color);
        [left, top + height]
    });
    assert_eq!(feet[0], feet[1]);
    window.pick("Show", "r");
    assert_eq!(window.middle(), RED);

    let moved = SHEET.replace(r#""x": 0, "y": 0"#, r#""x": 8, "y": 1"#);
    window.folder.write("hero.json", moved + " ");
    window.wait_until(|window| window.middle() == BLUE);
}

#[test]
fn the_options_choose_a_tag_or_else_the_first() {
    for (option, tag) in [("", "walk"), ("--tag jump", "jump")] {
        let window = with_sheet().open(&format!("@plain.glsl --atlas @hero.json {option}"));
        assert_eq!(window.preview().document.cut(), Cut::Tag(tag.into()));
        assert!(!window.says("error"));
    }
}

#[test]
fn json_is_told_apart_by_its_keys() {
    let folder = Folder::new();
    let units = format!("\u{feff}{SHEET}");
    let utf16: Vec<u8> = units.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, kind) in [
        (SHEET.as_bytes(), Kind::Sheet),
        (&utf16, Kind::Sheet),
        (&SHEET.as_bytes()[..60], Kind::Sheet),
        (br#"{ "frames": 8, "amount": 0.5 }"#, Kind::Preset),
        (br#"{ "Shader": { "renderpass": [] } }"#, Kind::Shader),
    ] {
        folder.write("it.JSON", bytes);
        assert_eq!(Kind::of(&folder.path("it.JSON")), kind);
    }
}

#[test]
fn an_effect_that_adds_gets_a_ground_as_large_as_its_sprite() {
    let folder = Folder::new();
    folder.write(
        "light.gdshader",
        "shader_type canvas_item; render_mode blend_add;",
    );
    folder.fill("red.png", [200, 200], RED);
    let window = folder.open("@light.gdshader --channel0 @red.png");
    let picture = window.picture();
    let [x, y] = [picture.width() / 2, picture.height() / 2];
    let corner = picture.enumerate_pixels().filter(|(left, top, _)| {
        (x - 100..x - 60).contains(left) && (y - 100..y - 70).contains(top)
    });
    let solid: Vec<_> = corner
        .map(|(.., it)| it.0)
        .filter(|it| it[3] == 255)
        .collect();
    assert!(solid.len() > 600 && solid.iter().all(|pixel| pixel[0] == 255));
    assert!(solid.iter().any(|pixel| *pixel != RED));
}
