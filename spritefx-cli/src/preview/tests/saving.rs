//! Presets, defaults and the clipboard.

use super::*;

#[test]
fn values_copy_as_rust_and_save_as_a_preset() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.6);
    window.harness.get_by_label("Copy as Rust").click();
    window.harness.step();
    let copied = egui::OutputCommand::CopyText("ToneParams::default()\n    .with_red(0.6)".into());
    assert!(
        window
            .harness
            .output()
            .platform_output
            .commands
            .contains(&copied)
    );

    window.click("Save preset");
    window.click("Reset all");
    assert_eq!(window.pixels()[0][0], 51);
    window.click("Load preset");
    assert_eq!(window.pixels()[0][0], 153);

    std::fs::write(window.path("tone.preset.json"), "my notes").unwrap();
    window.click("Save preset");
    assert!(
        window.harness.state().status.is_err()
            && std::fs::read(window.path("tone.preset.json")).unwrap() == b"my notes"
    );
}

#[test]
fn defaults_are_written_back_and_no_other_byte_changes() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.75);
    window.slide("Green", 0.5);
    let document = &mut window.harness.state_mut().document;
    let built = document.built().unwrap();
    let mut values = built.values(&document.setup);
    values.set("spare", "3").unwrap();
    values.set("tint", "#ff8000").unwrap();
    built.store(&values, &mut document.setup);
    window.click("Write defaults");
    let changes = [
        ("= 0.2", "= 0.75"),
        ("0..1 \"Green", "0..1 = 0.5 \"Green"),
        ("uSpare;", "uSpare; // @param = 3.0"),
        ("#102030", "#ff8000"),
    ];
    let expected = changes
        .into_iter()
        .fold(SHADER.to_vec(), |bytes, (from, to)| {
            replaced(&bytes, from, to)
        });
    assert_eq!(std::fs::read(window.path("tone.glsl")).unwrap(), expected);
    window.wait_until(|window| {
        let built = window.preview().document.built().unwrap();
        built.compiled.effect.params[2].default_numbers() == [3.0]
    });

    // Undo brings back the values that were seen, which are no longer the defaults.
    for _ in 0..3 {
        window.click("Undo");
    }
    assert_eq!(window.pixels()[0], [51, 0, 0, 255]);
}

#[test]
fn defaults_are_not_written_over_an_edit() {
    let mut window = Window::open(SHADER);
    window.slide("Red", 0.75);
    window.edit("= 0.2", "= 0.33");
    let edited = std::fs::read(window.path("tone.glsl")).unwrap();
    assert!(
        window
            .harness
            .state_mut()
            .document
            .write_defaults()
            .unwrap_err()
            .to_string()
            .contains("has been edited")
    );
    assert_eq!(std::fs::read(window.path("tone.glsl")).unwrap(), edited);
}

#[test]
fn defaults_are_written_to_ones_own_files_beside_the_librarys() {
    let folder = Folder::new();
    folder.write("tone.glsl", SHADER);
    let mut window = folder.open("@tone.glsl flash --set flash.amount=0.1");
    window.click("Write defaults");
    assert!(window.says("nothing was written: `flash` is the library's"));
    window.slide("Red", 0.75);
    window.click("Write defaults");
    assert!(window.says("Wrote 1 default. `flash` is the library's"));
    let written = std::fs::read(window.path("tone.glsl")).unwrap();
    assert_eq!(written, replaced(SHADER, "= 0.2", "= 0.75"));
}

#[test]
fn a_preset_holds_the_values_of_a_bypassed_stage() {
    let folder = Folder::new();
    folder.write("tone.glsl", SHADER);
    let mut window = folder.open("@tone.glsl flash --set flash.amount=0.25");
    window.click("Apply flash");
    window.click("Save preset");
    let preset = std::fs::read_to_string(window.path("tone+flash.preset.json")).unwrap();
    assert!(preset.contains(r#""flash.amount": 0.25"#), "{preset}");
}

#[test]
fn the_copied_command_opens_the_same_setup() {
    let folder = Folder::new();
    folder.fill("it's blue.png", [8, 8], BLUE);
    folder.fill("rows.png", [2, 2], RED);
    let mut window = folder.open(
        "outline palette outline --set outline_2.color=#ff000080 --set palette.row=0 \
         --texture palette=@rows.png --backdrop @rows.png",
    );
    window.drop_file("it's blue.png");
    window.set(Role::SpinButton, "Width", 3.0);
    let document = &window.preview().document;
    let command = document.as_command().unwrap();
    let quoted = if cfg!(windows) {
        "it's blue.png\""
    } else {
        r"it'\''s blue.png'"
    };
    assert!(command.starts_with("spritefx preview outline palette outline --region 0,0,3,8 "));
    assert!(command.contains(quoted), "{command}");
    let (setup, words) = (document.setup.clone(), document.arguments().unwrap());
    assert!(window.folder.open_words(words).preview().document.setup == setup);
}

#[test]
fn a_godot_shaders_defaults_are_written_or_it_is_left_whole() {
    let shader = "\u{feff}shader_type canvas_item;\r\n\
        uniform float red : hint_range(0.0, 1.0) = 0.2; // = 0.2\r\n\
        uniform float levels[2];\r\n\
        void fragment() { COLOR = vec4(red, levels[0], levels[1], 1.0); }\r\n";
    for name in ["tone.gdshader", "tone.shader"] {
        let folder = Folder::new();
        folder.write(name, shader);
        let mut window = folder.open(&format!("@{name} --set red=0.75 --set levels=0.5,1"));
        let text = |window: &Window| std::fs::read_to_string(window.path(name)).unwrap();
        window.click("Write defaults");
        assert!(window.says("nothing was written: `levels` has no default of its own"));
        assert_eq!(text(&window), shader);
        window.click("Reset Levels");
        window.click("Write defaults");
        assert_eq!(text(&window), shader.replace("0.2;", "0.75;"));
    }
}

#[test]
fn a_wgsl_shaders_defaults_are_written_or_it_is_left_whole() {
    let shader = "\u{feff}struct Params {\r\n\
        \x20   red: f32, // @param 0..1 = 0.2\r\n\
        \x20   tint: vec3f, // @param = #102030\r\n\
        \x20   spare: f32,\r\n\
        \x20   a: f32, b: f32\r\n\
        }\r\n\
        @group(0) @binding(0) var<uniform> params: Params;\r\n\
        @fragment fn main() -> @location(0) vec4f {\r\n\
        \x20   return vec4(params.tint * params.red + params.spare + params.a + params.b, 1.0);\r\n\
        }\r\n";
    let folder = Folder::new();
    folder.write("tone.wgsl", shader);
    let mut window =
        folder.open("@tone.wgsl --set red=0.75 --set tint=#ff8000 --set spare=3 --set a=1");
    let text = |window: &Window| std::fs::read_to_string(window.path("tone.wgsl")).unwrap();
    window.click("Write defaults");
    assert!(window.says("nothing was written: `a` has no default of its own"));
    assert_eq!(text(&window), shader);
    window.click("Reset A");
    window.click("Write defaults");
    let expected = shader
        .replace("= 0.2", "= 0.75")
        .replace("#102030", "#ff8000")
        .replace("spare: f32,", "spare: f32, // @param = 3.0");
    assert_eq!(text(&window), expected);
}
