//! Nothing is cut off in a small window.

use super::*;
use egui::Rect;
use egui_kittest::kittest::NodeT;

const AWKWARD: &str = r#"
    uniform sampler2D uNoise; // @texture "A texture whose label goes on and on"
    // @group "Edge"
    uniform vec4 uColor; // @param = #ff8800ff "A colour whose label goes on and on"
    uniform vec2 uWide; // @param -10000..10000 = -1234.5, 0.5
    uniform float uTiny; // @param 0.00001..1 = 0.00002 log
    uniform vec4 uLoose; // @param = 1234.5, -1234.5, 12, 1
    uniform mat4 uMatrix;
    void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U) * texture(uNoise, U); }"#;
const LONG: &str = "a_name_that_is_much_longer_than_anyone_would_give_to_a_file_of_theirs";

/// Every control lies between the window's sides, and none of the side panel's is under the
/// picture. Only that panel and the chooser's long rows scroll, so the rest is above the foot.
#[track_caller]
fn assert_whole(window: &Window) {
    let screen = window.harness.ctx.content_rect();
    let space = window.space();
    let controls = window.harness.root().children_recursive();
    let controls = controls.filter(|node| node.accesskit_node().bounding_box().is_some());
    let mut count = 0;
    for node in controls {
        let rect = node.rect();
        let role = node.accesskit_node().role();
        // A field scrolls its text, and containers and the panel's edge show nothing.
        if matches!(
            role,
            Role::TextRun | Role::GenericContainer | Role::Unknown | Role::Splitter
        ) {
            continue;
        }
        let what = format!(
            "{role:?} {:?}",
            node.accesskit_node().label().or(node.value())
        );
        let endless = f32::MIN..=f32::MAX;
        let bounds = if rect.left() >= space.right() {
            Rect::from_x_y_ranges(space.right()..=screen.right() - 6.0, endless)
        } else if role == Role::Button && rect.width() > screen.width() / 2.0 {
            Rect::from_x_y_ranges(screen.x_range(), endless)
        } else {
            screen
        };
        assert!(bounds.contains_rect(rect), "{what} is at {rect:?}");
        let straddles = rect.intersects(space.shrink(1.0)) && !space.contains_rect(rect);
        assert!(
            !straddles || window.preview().chooser.is_some(),
            "{what} is at {rect:?}"
        );
        count += 1;
    }
    assert!(count > 40);
}

#[test]
fn nothing_is_cut_off_in_a_small_window() {
    let folder = Folder::new();
    folder.write(&format!("{LONG}.glsl"), AWKWARD);
    folder.fill(&format!("{LONG}.png"), [4000, 2], BLUE);
    let images = format!("--channel0 @{LONG}.png --texture noise=@{LONG}.png");
    let mut window = folder.open(&format!(
        "outline @{LONG}.glsl {images} --region 2000,0,2000,2"
    ));
    window.pick("Sweep", &format!("{LONG}.wide"));
    window.click("Load preset");
    for size in [[800.0, 500.0], super::super::MIN_WINDOW] {
        window.harness.set_size(size.into());
        for label in [
            "Full screen",
            "On a sprite",
            "Add effect",
            "Files",
            "Cancel",
        ] {
            window.click(label);
            assert_whole(&window);
        }
        assert!(window.space().width() >= size[0] / 2.0);
    }
}

#[test]
fn an_error_wraps() {
    let line = format!("void mainImage(out vec4 O, vec2 U) {{ O = {LONG}; }}");
    let window = Window::open(line.as_bytes());
    let error = window.harness.get_by_label_contains("is not declared");
    assert!(window.space().contains_rect(error.rect()));
}
