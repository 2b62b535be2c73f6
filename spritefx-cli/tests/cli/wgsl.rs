//! Effects in WGSL and in Godot's language.

use crate::Folder;

#[test]
fn a_new_effect_has_its_parameters_and_draws() {
    let folder = Folder::new();
    for file in ["ember.wgsl", "ember.gdshader"] {
        folder.ok(&format!("new {file}"));
        assert!(folder.ok(&format!("params {file}")).contains("strength"));
        let settings = "--set sway=0 --set strength=0";
        folder.ok(&format!(
            "render {file} --sprite --channel0 atlas.png {settings} -o out.png"
        ));
        assert_eq!(folder.image("out.png"), folder.image("atlas.png"));
    }

    let (status, _, stderr) = folder.run_with("new copy.wgsl --from flash", &[]);
    assert_eq!(status, 1);
    assert!(
        stderr.contains("the library's effects are GLSL"),
        "{stderr}"
    );
}

#[test]
fn render_names_a_channel_that_has_no_image() {
    let folder = Folder::new();
    folder.write(
        "second.wgsl",
        "@group(0) @binding(0) var noise: texture_2d<f32>;
        @group(0) @binding(1) var sprite: texture_2d<f32>;
        @fragment fn main() -> @location(0) vec4f {
            return textureLoad(noise, vec2(0), 0) * textureLoad(sprite, vec2(0), 0);
        }",
    );
    let render = "render second.wgsl --sprite -o out.png";
    let (status, _, stderr) = folder.run_with(render, &[]);
    assert_eq!(status, 0);
    assert!(
        stderr.contains("Channel 1 (sprite) has no image"),
        "{stderr}"
    );
    let (_, _, stderr) = folder.run_with(&format!("{render} --channel1 atlas.png"), &[]);
    assert!(!stderr.contains("note:"), "{stderr}");
}

#[test]
fn frame_size_works_in_code_and_in_annotations() {
    let folder = Folder::new();
    folder.write(
        "size.wgsl",
        "// @include <spritefx/geometry.glsl>
        // @padding FRAME_SIZE / 2
        // @rest FRAME_SIZE < 1
        @fragment fn main() -> @location(0) vec4f { return vec4(FRAME_SIZE / 20, 0, 0, 1); }",
    );
    folder.ok("render size.wgsl --sprite --channel0 atlas.png -o out.png");
    let image = folder.image("out.png");
    assert_eq!(image.dimensions(), (12, 8));
    assert_eq!(image[(5, 4)].0, [51, 0, 0, 255]);
}
