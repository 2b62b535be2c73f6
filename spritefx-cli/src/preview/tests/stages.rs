//! Stages, their values and undo.

use super::*;
use egui::PointerButton::Primary;

const ADD: &str = "uniform float uAmount; // @param 0..1 = 0.2 \"Amount\"
    void mainImage(out vec4 O, vec2 U) {
        O = texture(iChannel0, U / iResolution.xy) + vec4(uAmount, 0, 0, 0);
    }";
const SCALE: &str = "uniform float uFactor; // @param 0..1 = 1.0 \"Factor\"
    void mainImage(out vec4 O, vec2 U) {
        O = texture(iChannel0, U / iResolution.xy) * vec4(uFactor, 1, 1, 1);
    }";

/// Two effects whose order matters, on a black sprite.
fn open(stack: &str) -> Window {
    let folder = Folder::new();
    folder.write("add.glsl", ADD);
    folder.write("scale.glsl", SCALE);
    folder.fill("black.png", [4, 4], [0, 0, 0, 255]);
    let mut window = folder.open(&format!("{stack} --channel0 @black.png"));
    window.click("Pause");
    window
}

fn red(window: &Window) -> u8 {
    window.middle()[0]
}

#[test]
fn a_save_keeps_the_values_and_an_error_shows_over_the_last_good_picture() {
    let mut window = Window::open(SHADER);
    window.slide("Green", 1.0);
    assert_eq!(window.pixels()[0], [51, 255, 0, 255]);
    window.edit("vec4(uRed,", "vec4(uRde,");
    window.wait_until(|window| {
        window
            .harness
            .query_by_label_contains("did you mean `uRed`")
            .is_some()
    });
    assert_eq!(window.pixels()[0], [51, 255, 0, 255]);
    window.edit("vec4(uRde,", "vec4(2. * uRed,");
    window.wait_until(|window| window.preview().document.error().is_none());
    assert_eq!(window.pixels()[0], [102, 255, 0, 255]);
}

#[test]
fn stages_keep_their_values_through_bypass_reordering_and_removal() {
    let mut window = open("@add.glsl @scale.glsl");
    window.slide("Amount", 0.8);
    window.slide("Factor", 0.5);
    assert_eq!(red(&window), 102);
    window.click("Apply scale");
    assert_eq!(red(&window), 204);
    window.click("Apply add");
    assert_eq!(window.middle(), [0, 0, 0, 255]);
    window.click("Apply add");
    window.click("Apply scale");
    assert_eq!(red(&window), 102);
    window.click("Move scale up");
    assert_eq!(red(&window), 204);
    window.click("Move scale down");
    assert_eq!(red(&window), 102);
    window.click("Remove scale");
    assert_eq!(red(&window), 204);
    window.click("Undo");
    assert_eq!(red(&window), 102);
}

#[test]
fn a_stage_is_dragged_by_its_name() {
    let mut window = open("@add.glsl @scale.glsl --set factor=0");
    assert_eq!(red(&window), 0);
    let [from, to] = ["scale", "add"].map(|name| window.harness.get_by_label(name).rect().center());
    window.drag(Primary, &[from, from.lerp(to, 0.5), to]);
    assert_eq!(red(&window), 51);
}

#[test]
fn two_stages_of_one_file_keep_their_own_values_when_their_names_change() {
    let mut window = open("@add.glsl @add.glsl --set add.amount=0.2 --set add_2.amount=0.6");
    assert_eq!(red(&window), 204);
    for label in ["Apply add", "Remove add"] {
        let first = window.harness.get_all_by_label(label).next().unwrap();
        first.click_accesskit();
        window.settle();
        assert_eq!(red(&window), 153);
    }
}

#[test]
fn stages_are_added_from_the_library_from_a_folder_and_by_dropping() {
    let mut window = open("");
    window.drop_file("add.glsl");
    window.slide("Amount", 0.8);
    window.click("Add effect");
    window.click("Files");
    assert!(window.says("add.glsl"));
    window.click("scale.glsl");
    window.slide("Factor", 0.5);
    assert_eq!(red(&window), 102);

    window.press(Modifiers::NONE, Key::A);
    window.search("Drop-sh");
    assert_eq!(window.preview().title, "add+scale+drop_shadow - spritefx");
    assert_eq!(window.preview().document.error(), None);
    assert_eq!(red(&window), 102);
}

#[test]
fn the_chooser_lists_shaders_of_every_language_and_enters_folders() {
    let mut window = open("@add.glsl");
    std::fs::create_dir(window.path("more")).unwrap();
    let names = [
        "a.wgsl",
        "b.gdshader",
        "c.shader",
        "d.FRAG",
        "e.fs",
        "f.json",
    ];
    for name in names.iter().chain(&["g.txt", "h.png"]) {
        window.folder.write(&format!("more/{name}"), "");
    }
    window.click("Add effect");
    window.click("Files");
    window.click("more/");
    assert!(names.iter().all(|name| window.says(name)));
    assert!(!window.says("g.txt") && !window.says("h.png"));
    window.click("Up");
    assert!(window.says("scale.glsl"));
    window.click("Cancel");
    for name in &names[..5] {
        window.drop_file(&format!("more/{name}"));
    }
    assert_eq!(window.preview().document.setup.title(), "add+a+b+c+d+e");
}

#[test]
fn a_broken_stage_can_be_bypassed_or_mended_and_is_never_saved_as_a_preset() {
    let mut window = open("@add.glsl");
    window
        .folder
        .write("scale.glsl", SCALE.replace("1, 1, 1", "1"));
    window.drop_file("scale.glsl");
    assert!(window.says("scale.glsl:3"));
    window.click("Save preset");
    assert!(window.says("do not compile"));
    window.click("Apply scale");
    window.slide("Amount", 0.8);
    assert_eq!(red(&window), 204);
    window
        .folder
        .write("scale.glsl", SCALE.replace("= 1.0", "= 0.5"));
    window.wait_until(|window| window.preview().document.error().is_none());
    window.click("Apply scale");
    assert_eq!(red(&window), 102);
}

#[test]
fn a_drag_is_one_step_to_undo_and_a_save_or_a_sweep_is_none() {
    let mut window = open("@add.glsl");
    window.slide("Amount", 0.4);
    let track = window.harness.get_by_role_and_label(Role::Slider, "Amount");
    let track = track.rect();
    window.drag(
        Primary,
        &[0.5, 0.7, 1.0].map(|x| track.lerp_inside([x, 0.5])),
    );
    assert_eq!(red(&window), 255);
    window.pick("Sweep", "amount");
    window.pick("Sweep", "nothing");
    window
        .folder
        .write("add.glsl", ADD.replace("uAmount, 0", "uAmount, 1"));
    window.wait_until(|window| window.middle() == [255, 255, 0, 255]);

    for expected in [102, 51, 51] {
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(red(&window), expected);
    }
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(red(&window), 102);
    window.click("Redo");
    assert_eq!(red(&window), 255);
    window.click("Undo");
    window.slide("Amount", 0.6);
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(red(&window), 153);
}

#[test]
fn a_trigger_is_no_step_to_undo() {
    let mut window = Window::open(
        br#"/*{ "INPUTS": [{ "NAME": "clear", "TYPE": "event" }] }*/
        void main() { gl_FragColor = vec4(clear, 0, 0, 1); }"#,
    );
    let trigger = window.harness.get_by_role_and_label(Role::Button, "Clear");
    trigger.click_accesskit();
    window.harness.step();
    assert_eq!(red(&window), 255);
    window.settle();
    assert!(red(&window) == 0 && !window.preview().document.history.can_undo());
}

#[test]
fn a_stage_that_is_not_for_sprites_says_where_it_can_be_seen() {
    let mut window = open("@add.glsl");
    let shader = format!("// @buffer A \"scale.glsl\"\n// @channel1 A\n{PLAIN}");
    window.folder.write("fed.glsl", shader);
    window.drop_file("fed.glsl");
    assert!(window.says("so choose Full screen"));
    window.click("Full screen");
    assert!(!window.says("error") && red(&window) == 51);
}
