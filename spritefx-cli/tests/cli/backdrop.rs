//! `render --sprite --backdrop IMAGE`.

use crate::{Folder, NO_GPU};
use image::{Rgba, RgbaImage};

const RENDER: &str = "render --sprite --channel0 sprite.png --backdrop level.png";

fn level(x: u32, y: u32) -> Rgba<u8> {
    Rgba([10 * x as u8, 15 * y as u8, 7, 255])
}

fn folder() -> Folder {
    let folder = Folder::new();
    let sprite = RgbaImage::from_pixel(4, 2, Rgba([0, 0, 255, 255]));
    sprite.save(folder.path("sprite.png")).unwrap();
    let image = RgbaImage::from_fn(21, 12, level);
    image.save(folder.path("level.png")).unwrap();
    folder.write(
        "aside.glsl",
        "#include <spritefx/backdrop.glsl>\n\
         void mainImage(out vec4 O, vec2 U) { O = behind(U, vec2(2.0, 1.0)); }",
    );
    folder
}

#[test]
fn the_sprite_lies_over_the_middle_of_the_image_and_reads_it() {
    let folder = folder();
    for (scale, across, down) in [(1, 8..12, 5..7), (3, 4..16, 3..9)] {
        folder.ok(&format!("{RENDER} aside.glsl --scale {scale} -o out.png"));
        let expected = RgbaImage::from_fn(21, 12, |x, y| {
            if across.contains(&x) && down.contains(&y) {
                level((x + 2 * scale).min(20), y - scale)
            } else {
                level(x, y)
            }
        });
        assert_eq!(folder.image("out.png"), expected, "at {scale}");
    }
}

#[test]
fn any_effect_takes_a_backdrop_and_the_images_alpha_is_kept() {
    let folder = folder();
    let plain = "render flash --set amount=0 --sprite --channel0 sprite.png";
    folder.ok(&format!("{plain} --backdrop atlas.png -o out.png"));
    let mut expected = folder.image("atlas.png");
    image::imageops::replace(&mut expected, &folder.image("sprite.png"), 2, 1);
    assert_eq!(folder.image("out.png"), expected);
}

#[test]
fn mistakes_are_named_and_the_backdrop_is_not_overwritten() {
    let folder = folder();
    for (arguments, status, message) in [
        (
            "aside.glsl --backdrop level.png -o out.png",
            2,
            "`--backdrop` needs `--sprite`",
        ),
        (
            "aside.glsl --sprite -o out.png",
            1,
            "give that with `--sprite --backdrop IMAGE`",
        ),
        (
            "flash --sprite --backdrop gone.png -o out.png",
            1,
            "cannot read the image `gone.png`",
        ),
        (
            "flash --sprite --backdrop level.png -o level.png",
            1,
            "is one of the inputs",
        ),
    ] {
        let (code, _, stderr) = folder.run_with(&format!("render {arguments}"), &[NO_GPU]);
        assert!(
            code == status && stderr.contains(message),
            "{code} {stderr}"
        );
    }
}

#[test]
fn a_godot_shader_needs_a_backdrop_only_on_a_sprite() {
    let folder = folder();
    folder.write(
        "copy.shader",
        "shader_type canvas_item; void fragment() { COLOR = texture(SCREEN_TEXTURE, SCREEN_UV); }",
    );
    let level = folder.image("level.png");
    folder.ok(&format!("{RENDER} copy.shader -o sprite_out.png"));
    assert_eq!(folder.image("sprite_out.png"), level);
    folder.ok("render copy.shader --channel0 level.png --size 21x12 -o screen.png");
    assert_eq!(folder.image("screen.png"), level);
}
