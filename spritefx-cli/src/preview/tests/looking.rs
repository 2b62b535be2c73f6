//! Time, the pointer, and the ways to look at a picture.

use super::*;
use egui::PointerButton::{Middle, Primary};
use egui::{Color32, Rect, Shape, vec2};

const SWAP: &str =
    "void mainImage(out vec4 O, vec2 U) { O = texture(iChannel0, U / iResolution.xy).bgra; }";

/// A blue image, which the effect turns red.
fn open(size: [u32; 2]) -> Window {
    let folder = Folder::new();
    folder.write("swap.glsl", SWAP);
    folder.fill("blue.png", size, BLUE);
    let mut window = folder.open("@swap.glsl --channel0 @blue.png");
    window.click("Pause");
    window
}

/// The colour that egui was told to paint at a point, from a canvas or a plain rectangle.
fn painted(window: &Window, point: Pos2) -> Option<[u8; 4]> {
    let picture = &window.preview().picture;
    let shapes = window.harness.output().shapes.iter().rev();
    let mut shapes = shapes.filter(|it| it.clip_rect.contains(point));
    shapes.find_map(|clipped| match &clipped.shape {
        Shape::Rect(it) if it.rect.contains(point) => Some(it.fill.to_array()),
        Shape::Mesh(mesh) if mesh.calc_bounds().contains(point) => {
            let canvases = [&picture.before.canvas, &picture.after.canvas];
            let mut canvases = canvases.into_iter().flatten();
            let image = read(&canvases.find(|(_, id)| *id == mesh.texture_id)?.0);
            let rect = mesh.calc_bounds();
            let part = (point - rect.min) / rect.size();
            let at = part * vec2(image.width() as f32, image.height() as f32);
            Some(image[(at.x as u32, at.y as u32)].0).filter(|pixel| pixel[3] > 0)
        }
        _ => None,
    })
}

#[test]
fn time_plays_pauses_scrubs_and_sweeps_a_parameter() {
    let mut window = Window::open(SHADER);
    window.click("Pause");
    let paused = window.harness.state().clock.frame.time;
    window.harness.run_steps(3);
    assert!(paused > 0.0 && window.harness.state().clock.frame.time == paused);
    window.pick("Sweep", "green");
    for (time, green) in [(2.0, 255), (3.2, 102), (0.0, 0)] {
        window.slide("Time", time);
        assert_eq!(window.pixels()[0][1], green);
    }
}

#[test]
fn the_mouse_reaches_the_shader() {
    let mut window = Window::open(SHADER);
    let top_left = window
        .harness
        .get_by_label("Picture")
        .rect()
        .lerp_inside([0.2, 0.2]);
    window.harness.hover_at(top_left);
    window.harness.drag_at(top_left);
    window.harness.run_steps(3);
    assert_eq!(window.pixels()[0][2], 255);
    window.harness.drop_at(top_left);
    window.harness.run_steps(3);
    assert_eq!(window.pixels()[0][2], 0);
}

#[test]
fn before_and_after_show_alone_or_on_either_side_of_a_line() {
    let mut window = open([8, 8]);
    let middle = window.space().center();
    let sides =
        |window: &Window| [-40.0, 40.0].map(|x| painted(window, middle + vec2(x, 0.0)).unwrap());
    for surface in ["On a sprite", "Full screen"] {
        window.click(surface);
        assert_eq!(sides(&window), [RED, RED]);
        window.click("Before");
        assert_eq!(sides(&window), [BLUE, BLUE]);
        window.click("Split");
        assert_eq!(sides(&window), [BLUE, RED]);
        window.press(Modifiers::NONE, Key::S);
    }
    window.press(Modifiers::NONE, Key::S);
    window.drag(Primary, &[middle, middle + vec2(80.0, 0.0)]);
    assert_eq!(sides(&window), [BLUE, BLUE]);
    assert!(window.preview().picture.view.is_fitted());
}

#[test]
fn a_drag_pans_the_wheel_zooms_about_the_pointer_and_fit_undoes_both() {
    let mut window = open([8, 8]);
    let fitted = window.bounds(RED);
    let start = window.space().center();
    window.drag(Primary, &[start, start + vec2(30.0, -20.0)]);
    let [left, top, width, height] = window.bounds(RED);
    assert_eq!([left - 30, top + 20, width, height], fitted);

    let corner = window.space().min + vec2(left as f32, top as f32);
    window.harness.hover_at(corner);
    window.harness.event(egui::Event::Zoom(0.5));
    window.settle();
    let zoomed = window.bounds(RED);
    assert!(zoomed[0].abs_diff(left) <= 1 && zoomed[1].abs_diff(top) <= 1);
    assert_eq!(zoomed[2], width / 2);
    window.click("Fit");
    assert_eq!(window.bounds(RED), fitted);

    // Full screen, the first button is the shader's.
    window.click("Full screen");
    let fitted = window.preview().picture.rect;
    for button in [Primary, Middle] {
        window.drag(button, &[start, start + vec2(30.0, -20.0)]);
    }
    let moved = fitted.translate(vec2(30.0, -20.0));
    assert_eq!(window.preview().picture.rect, moved);
}

#[test]
fn the_background_shows_round_the_sprite() {
    let mut window = open([8, 8]);
    let corner = window.space().min + vec2(3.0, 3.0);
    for (name, gray) in [("White", 255), ("Black", 0), ("Light checks", 204)] {
        window.click(name);
        let expected = Color32::from_gray(gray).to_array();
        assert_eq!(painted(&window, corner), Some(expected));
    }
    let picker = window.harness.get_by_role(Role::ColorWell);
    picker.click();
    window.settle();
    assert_eq!(painted(&window, corner), Some([74, 110, 72, 255]));
}

#[test]
fn full_screen_keeps_the_images_shape() {
    for (size, pixels) in [
        ([30, 10], None),
        ([10, 40], None),
        ([900, 300], Some((900, 300))),
    ] {
        let mut window = open(size);
        window.click("Full screen");
        let shape = size[0] as f32 / size[1] as f32;
        let check = |window: &Window| {
            let (picture, rect): (_, Rect) = (window.picture(), window.preview().picture.rect);
            assert_eq!(picture.width() as f32 / picture.height() as f32, shape);
            assert!((rect.aspect_ratio() - shape).abs() < 1e-3);
            assert!(window.space().expand(1.0).contains_rect(rect));
            picture.dimensions()
        };
        let dimensions = check(&window);
        assert!(pixels.is_none_or(|pixels| pixels == dimensions));
        window.pick("Size", "180 high");
        assert_eq!(check(&window).1, 180);
    }
    // An effect that reads no image fills the window.
    let window = Window::open(SHADER);
    assert_eq!(window.preview().picture.rect, window.space());
}
