//! `render --atlas SHEET --frame NAME`.

use crate::{Folder, NO_GPU};
use image::{Rgba, RgbaImage, imageops};

const SHEET: &str = r#"{
  "frames": { "gem.png": { "frame": { "x": 2, "y": 1, "w": 5, "h": 3 }, "rotated": true,
    "trimmed": true, "spriteSourceSize": { "x": 3, "y": 2, "w": 5, "h": 3 },
    "sourceSize": { "w": 10, "h": 9 } } },
  "meta": { "image": "gems.png" }
}"#;
const FRAME: &str = "render outline --sprite --atlas art/gems.json --frame";

/// The sheet in `art`, and its frame as `loose.png`.
fn folder() -> Folder {
    let folder = Folder::new();
    let art = RgbaImage::from_fn(5, 3, |x, y| Rgba([50 * x as u8, 100 * y as u8, 0, 255]));
    let mut loose = RgbaImage::new(10, 9);
    imageops::replace(&mut loose, &art, 3, 2);
    loose.save(folder.path("loose.png")).unwrap();
    let mut atlas = RgbaImage::from_pixel(8, 8, Rgba([255, 0, 255, 255]));
    imageops::replace(&mut atlas, &imageops::rotate90(&art), 2, 1);
    std::fs::create_dir(folder.path("art")).unwrap();
    atlas.save(folder.path("art/gems.png")).unwrap();
    folder.write("art/gems.json", SHEET);
    folder
}

#[test]
fn a_frame_renders_as_its_loose_image_wherever_the_sheets_image_is() {
    let folder = folder();
    folder.ok("render outline --sprite --channel0 loose.png -o expected.png");
    for (image, more) in [
        ("gems.png", ""),
        (r"..\\art\\gems.png", ""),
        (r"C:\\Users\\artist\\gems.png", ""),
        ("gone.png", " --channel0 art/gems.png"),
    ] {
        folder.write("art/gems.json", &SHEET.replace("gems.png", image));
        folder.ok(&format!("{FRAME} gem.png -o out.png{more}"));
        assert_eq!(folder.image("out.png"), folder.image("expected.png"));
    }
}

#[test]
fn mistakes_are_named_and_the_sheets_image_is_not_overwritten() {
    let folder = folder();
    let refusal = |arguments: &str, variables: &[(&str, &str)]| {
        let (status, _, stderr) = folder.run_with(arguments, variables);
        format!("{status} {}", stderr.trim_end())
    };
    assert_eq!(
        refusal(&format!("{FRAME} gem -o out.png"), &[]),
        "1 error: cannot use the sheet `art/gems.json`: the sheet has no frame `gem`; it has \
         `gem.png`"
    );
    let overwriting = refusal(&format!("{FRAME} gem.png -o art/gems.png"), &[NO_GPU]);
    assert!(
        overwriting.contains("is one of the inputs"),
        "{overwriting}"
    );
    let full_screen = format!("{} gem.png -o out.png", FRAME.replace("--sprite ", ""));
    assert_eq!(
        refusal(&full_screen, &[NO_GPU]),
        "2 error: `--atlas` needs `--sprite`"
    );
    folder.write("art/gems.json", &SHEET.replace(r#""w": 10, "#, ""));
    assert_eq!(
        refusal(&format!("{FRAME} gem.png -o out.png"), &[NO_GPU]),
        "1 error: cannot load the sheet `art/gems.json`: frame `gem.png`: `sourceSize.w` is missing"
    );
}

#[test]
fn a_tag_plays_as_time_runs() {
    let folder = Folder::new();
    let frame = |x| format!(r#"{{ "frame": {{ "x": {x}, "y": 0, "w": 4, "h": 4 }} }}"#);
    let frames = format!(r#""frames": {{ "a": {}, "b": {} }}"#, frame(0), frame(4));
    let rest = r#""animations": { "walk": ["b", "a"] }, "meta": { "image": "atlas.png" }"#;
    folder.write("hero.json", &format!("{{ {frames}, {rest} }}"));
    let render = "render outline --sprite --atlas hero.json";
    for (time, frame) in [(0.05, "b"), (0.15, "a"), (0.25, "b")] {
        folder.ok(&format!("{render} --tag walk --time {time} -o out.png"));
        folder.ok(&format!("{render} --frame {frame} -o expected.png"));
        assert_eq!(folder.image("out.png"), folder.image("expected.png"));
    }
    let (status, _, stderr) = folder.run_with(&format!("{render} -o out.png"), &[NO_GPU]);
    let expected = "error: `--atlas` needs `--frame` or `--tag`\n";
    assert_eq!((status, &*stderr), (2, expected));
}
