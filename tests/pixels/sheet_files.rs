//! The JSON of Aseprite and TexturePacker gives the right frames, pivots and animations.

use crate::rig::*;
use serde_json::{Value, json};
use spritefx::{Animation, Filter, Packing, Rotation, Sheet, SheetError, SheetFile, Texture};

/// As Aseprite writes it, with keys that sorting would put in another order.
const ASEPRITE: &str = r##"{ "frames": {
  "héro 9.aseprite": { "frame": { "x": 0, "y": 0, "w": 6, "h": 4 }, "rotated": false,
    "trimmed": true, "spriteSourceSize": { "x": 1, "y": 2, "w": 6, "h": 4 },
    "sourceSize": { "w": 8, "h": 10 }, "duration": 100 },
  "héro 10.aseprite": { "frame": { "x": 6, "y": 0, "w": 8, "h": 10 }, "rotated": false,
    "trimmed": false, "spriteSourceSize": { "x": 0, "y": 0, "w": 8, "h": 10 },
    "sourceSize": { "w": 8, "h": 10 }, "duration": 200 },
  "héro 11.aseprite": { "frame": { "x": 14, "y": 0, "w": 12, "h": 14 }, "rotated": false,
    "trimmed": false, "spriteSourceSize": { "x": 0, "y": 0, "w": 8, "h": 10 },
    "sourceSize": { "w": 8, "h": 10 }, "duration": 100 },
  "héro 12.aseprite": { "frame": { "x": 0, "y": 14, "w": 8, "h": 10 }, "rotated": false,
    "trimmed": true, "spriteSourceSize": { "x": 16, "y": 10, "w": 8, "h": 10 },
    "sourceSize": { "w": 8, "h": 10 }, "duration": 100 }
 },
 "meta": { "image": "hero.png", "size": { "w": 32, "h": 32 }, "scale": "1",
  "frameTags": [
   { "name": "walk", "from": 0, "to": 2, "direction": "forward", "color": "#000000ff" },
   { "name": "back", "from": 1, "to": 3, "direction": "reverse", "repeat": "2" },
   { "name": "sway", "from": 0, "to": 3, "direction": "pingpong" },
   { "name": "nod", "from": 1, "to": 3, "direction": "pingpong_reverse", "repeat": "3" },
   { "name": "still", "from": 2, "to": 2, "direction": "pingpong", "repeat": "2" }
  ],
  "slices": [
   { "name": "hit", "keys": [{ "frame": 0, "bounds": { "x": 0, "y": 0, "w": 3, "h": 3 } }] },
   { "name": "feet", "keys": [
    { "frame": 1, "bounds": { "x": -1, "y": 6, "w": 4, "h": 4 }, "pivot": { "x": 3, "y": 4 } },
    { "frame": 3, "bounds": { "x": 0, "y": 0, "w": 0, "h": 0 }, "pivot": { "x": 0, "y": 0 } }
   ] }
  ]
 }
}"##;

fn texture_packer() -> Value {
    json!({
        "frames": [
            { "filename": "b.png", "frame": { "x": 26, "y": 2, "w": 9, "h": 5 }, "rotated": true,
              "trimmed": true, "spriteSourceSize": { "x": 3, "y": 1, "w": 9, "h": 5 },
              "sourceSize": { "w": 16, "h": 8 }, "pivot": { "x": 0.25, "y": 1 } },
            { "filename": "a.png", "frame": { "x": 0, "y": 0, "w": 4, "h": 4 },
              "anchor": { "x": 0, "y": -0.5 } },
        ],
        "animations": { "blink": ["a.png", "b.png", "a.png"] },
        "meta": { "image": "items.png", "size": { "w": 32, "h": 32 } },
    })
}

fn blank() -> Texture {
    Picture::from_fn([32, 32], |_, _| CLEAR).texture(&context(), Filter::Nearest)
}

/// The index of the frame at each tenth of a second.
fn played(sheet: &Sheet, animation: &Animation) -> String {
    let index = |tenth: u32| {
        let shown = animation.at(f64::from(tenth) / 10.0);
        let mut frames = sheet.frames().iter();
        let index = frames.position(|frame| frame.name == shown.name);
        index.unwrap().to_string()
    };
    (0..14).map(index).collect()
}

#[test]
fn aseprite_frames_keep_their_order_trim_and_slice_pivots() {
    let atlas = blank();
    let sheet = Sheet::from_json(&atlas, ASEPRITE).unwrap();
    let trimmed = Packing::new(0, 0, 6, 4).with_trim([1, 2], [8, 10]);
    let expected = [
        (trimmed, [0.5, 0.5], 0.1),
        (Packing::new(6, 0, 8, 10), [0.25, 1.0], 0.2),
        // This has inner padding, and the next is a cell of a grid.
        (Packing::new(16, 2, 8, 10), [0.25, 1.0], 0.1),
        (Packing::new(0, 14, 8, 10), [0.5, 0.5], 0.1),
    ];
    assert_eq!(sheet.frames().len(), expected.len());
    for (frame, (packing, pivot, duration)) in sheet.frames().iter().zip(expected) {
        assert_eq!(frame.region, atlas.packed_region(packing).unwrap());
        assert_eq!((frame.pivot, frame.duration), (pivot, duration));
    }
    assert_eq!(sheet.frame("héro 10.aseprite"), Ok(&sheet.frames()[1]));
}

#[test]
fn tags_play_in_their_direction_and_hold_after_their_repeats() {
    let sheet = Sheet::from_json(&blank(), ASEPRITE).unwrap();
    let expected = [
        ("walk", "01120112011201", 0.4),
        ("back", "32113211111111", 0.8),
        ("sway", "01123211011232", 0.8),
        ("nod", "32112321111111", 0.9),
        ("still", "22222222222222", 0.2),
    ];
    assert_eq!(sheet.animations().count(), expected.len());
    for (name, frames, duration) in expected {
        let animation = sheet.animation(name).unwrap();
        assert_eq!(played(&sheet, animation), frames, "{name}");
        assert!((animation.duration() - duration).abs() < 1e-9, "{name}");
        for early in [-1.0, f64::NAN] {
            assert_eq!(animation.at(early), &animation.frames()[0]);
        }
    }
    let sway = sheet.animation("sway").unwrap();
    assert_eq!(played(&sheet, &sway.with_repeat(1)), "01123333333333");
    assert_eq!(played(&sheet, &sway.with_repeat(2)), "01123211000000");
    assert_eq!(played(&sheet, &sway.with_fps(5.0)), "00112233221100");
    assert_eq!(played(&sheet, &sway.with_fps(0.0)), "00000000000000");
    assert_eq!(sway.at(8e6 + 0.45), &sheet.frames()[3]);
    let all = Animation::new(sheet.frames()).unwrap();
    assert_eq!(played(&sheet, &all), "01123011230112");
    assert_eq!(Animation::new([]), None);
}

#[test]
fn texture_packer_frames_are_turned_clockwise_and_sized_upright() {
    let atlas = blank();
    let file = SheetFile::parse(texture_packer().to_string()).unwrap();
    let region = |rotation| {
        let packing = Packing::new(26, 2, 5, 9).with_trim([3, 1], [16, 8]);
        atlas
            .packed_region(packing.with_rotation(rotation))
            .unwrap()
    };
    let sheet = Sheet::new(&atlas, &file).unwrap();
    assert_eq!(sheet.frames()[0].region, region(Rotation::Clockwise));
    assert_eq!(sheet.frame("b.png").unwrap().pivot, [0.25, 1.0]);
    assert_eq!(sheet.frame("a.png").unwrap().pivot, [0.0, -0.5]);
    let blink = sheet.animation("blink").unwrap();
    assert_eq!(played(&sheet, blink), "10110110110110");

    let mut turned_size = texture_packer();
    turned_size["frames"][0]["frame"] = json!({ "x": 26, "y": 2, "w": 5, "h": 9 });
    let same = Sheet::from_json(&atlas, turned_size.to_string()).unwrap();
    assert_eq!(same.frames(), sheet.frames());

    let other = Sheet::new(&atlas, &file.counter_clockwise()).unwrap();
    assert_eq!(other.frames()[0].region, region(Rotation::CounterClockwise));
    assert_eq!(other.frames()[1], sheet.frames()[1]);
}

#[test]
fn a_sprite_stands_on_its_frames_pivot() {
    let shot = Shot::of(COPY, [20, 10]);
    let atlas = Picture::from_fn([32, 32], |_, _| RED).texture(&shot.context, Filter::Nearest);
    let sheet = Sheet::from_json(&atlas, texture_packer().to_string()).unwrap();
    let picture = shot.sprites(&atlas, &[sheet.frames()[0].sprite([6.0, 9.0])]);
    let is_art = |x, y| (5..14).contains(&x) && (2..7).contains(&y);
    let expected = Picture::from_fn([20, 10], |x, y| if is_art(x, y) { RED } else { CLEAR });
    assert_eq!(picture, expected);
}

#[test]
fn a_file_as_an_editor_saves_it_gives_the_same_sheet() {
    let atlas = blank();
    let clean = Sheet::from_json(&atlas, ASEPRITE).unwrap();
    let marked = format!("\u{feff}{}\r\n", ASEPRITE.replace('\n', "\r\n"));
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let floats = ASEPRITE.replace(r#""w": 8"#, r#""w": 8.0"#);
    for bytes in [marked.into_bytes(), little, big, floats.into_bytes()] {
        let sheet = Sheet::from_json(&atlas, bytes).unwrap();
        assert_eq!(sheet.frames(), clean.frames());
        assert!(sheet.animations().eq(clean.animations()));
    }
}

#[test]
fn frames_that_share_a_name_all_count_and_cannot_be_asked_for() {
    let json = ASEPRITE.replace("héro 10", "héro 9");
    let sheet = Sheet::from_json(&blank(), json).unwrap();
    assert_eq!(sheet.frames().len(), 4);
    let message = |name| sheet.frame(name).unwrap_err().to_string();
    assert_eq!(
        message("héro 9.aseprite"),
        "the sheet has more than one frame named `héro 9.aseprite`"
    );
    assert_eq!(
        message("12"),
        "the sheet has no frame `12`; it has `héro 12.aseprite`, `héro 9.aseprite`, \
         `héro 11.aseprite`"
    );
}

#[test]
fn a_bad_file_names_the_frame_and_the_field() {
    let atlas = blank();
    let message = |json: &str| Sheet::from_json(&atlas, json).unwrap_err().to_string();
    let mut messages = Vec::new();
    for (pointer, value) in [
        ("/frames", json!([])),
        ("/frames/0", json!(7)),
        ("/frames/1/filename", json!(null)),
        ("/frames/0/frame", json!(null)),
        ("/frames/0/frame", json!([26, 2, 9, 5])),
        ("/frames/0/frame/x", json!(-1)),
        ("/frames/0/frame/x", json!(28)),
        ("/frames/0/frame/w", json!(0)),
        ("/frames/0/frame/h", json!(4.5)),
        ("/frames/0/frame/h", json!(6)),
        ("/frames/0/rotated", json!("yes")),
        ("/frames/0/spriteSourceSize", json!(null)),
        ("/frames/0/spriteSourceSize/x", json!(8)),
        ("/frames/0/sourceSize", json!(null)),
        ("/frames/0/sourceSize/w", json!(1e12)),
        ("/frames/0/pivot/y", json!("low")),
        ("/animations/blink/1", json!("c.png")),
        ("/animations/blink", json!([])),
        ("/meta/size/w", json!(64)),
    ] {
        let mut json = texture_packer();
        *json.pointer_mut(pointer).unwrap() = value;
        messages.push(message(&json.to_string()));
    }
    for (good, bad) in [
        (r#""duration": 200"#, r#""duration": -1"#),
        (r#""duration": 200"#, r#""vertices": []"#),
        (r#""from": 0, "to": 3"#, r#""from": 0, "to": 4"#),
        (r#""reverse""#, r#""sideways""#),
        (r#""repeat": "3""#, r#""repeat": "often""#),
        (r#""x": 3, "y": 4"#, r#""x": 3"#),
        (r#""frames""#, r#""textures""#),
        (r#""duration": 200 }"#, r#""duration": 200"#),
    ] {
        messages.push(message(&ASEPRITE.replace(good, bad)));
    }
    messages.push(message(r#"{ "frames": 3 }"#));
    insta::assert_snapshot!(messages.join("\n"));
    let image = SheetFile::parse(spritefx_effects::WIZARD_PNG);
    assert!(matches!(image, Err(SheetError::Syntax(_))));
}
