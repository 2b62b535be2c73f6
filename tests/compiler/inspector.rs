//! The egui controls, driven as a user would.

use crate::derive::{AwkwardMode, AwkwardParams};
use egui::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use spritefx::Values;

fn harness_of(head: &str) -> Harness<'static, Values> {
    // egui's own colour picker has an icon that its default fonts lack.
    Harness::builder().allow_missing_glyphs().build_ui_state(
        |ui, values| _ = spritefx::inspect_values(ui, values),
        Values::new(&crate::compiled(head, "").effect),
    )
}

fn click(harness: &mut Harness<'_, impl Sized>, position: egui::Pos2) {
    harness.hover_at(position);
    harness.drag_at(position);
    harness.step();
    harness.drop_at(position);
    harness.run();
}

#[test]
fn typed_parameters_are_changed_and_reset() {
    let show = |ui: &mut egui::Ui, (params, changes): &mut (AwkwardParams, u32)| {
        *changes += u32::from(spritefx::inspect(ui, params))
    };
    let mut harness = Harness::new_ui_state(show, (AwkwardParams::DEFAULT, 0));
    harness.run();
    assert_eq!(harness.state().1, 0);
    harness
        .get_by_role_and_label(Role::CheckBox, "Default")
        .click();
    harness.run();
    harness
        .get_by_role_and_label(Role::Slider, "Self")
        .set_value_accesskit(4.0);
    harness.run();
    harness
        .get_by_role_and_label(Role::ComboBox, "Mode")
        .click();
    harness.run();
    harness.get_by_label("two_words").click();
    harness.run();
    assert_eq!(
        *harness.state(),
        (
            AwkwardParams::DEFAULT
                .with_default(false)
                .with_self(4)
                .with_mode(AwkwardMode::TwoWords),
            3
        )
    );

    harness.get_by_label("Reset Self").click();
    harness.run();
    assert_eq!(
        (harness.state().0.self_(), harness.state().0.default_()),
        (1, false)
    );
    harness.get_by_label("Reset all").click();
    harness.run();
    assert_eq!(harness.state().0, AwkwardParams::DEFAULT);
}

#[test]
fn a_slider_keeps_to_its_step_or_its_log_scale() {
    for (annotation, along, expected) in [
        ("0..10 step 2", 0.43, 4.0..=4.0),
        ("1..10000 log", 0.5, 80.0..=125.0),
        ("1..10000", 0.5, 4800.0..=5200.0),
    ] {
        let mut harness = harness_of(&format!("uniform float x; // @param {annotation}"));
        let track = harness.get_by_role(Role::Slider).rect();
        click(&mut harness, track.lerp_inside([along, 0.5]));
        assert!(
            expected.contains(&f32::from_bits(harness.state().words()[0])),
            "{annotation}"
        );
    }
}

#[test]
fn showing_a_value_never_rounds_it() {
    let mut harness = harness_of(
        "uniform vec3 c; // @param = .12345, .5, .7 color\n\
         uniform float x; // @param 0..1 = .123456 step .1\nuniform mat2 m; // @param = .98765",
    );
    let before = harness.state().clone();
    harness.run_steps(3);
    assert_eq!(*harness.state(), before);
}

#[test]
fn a_colour_has_a_picker_and_a_group_folds_away() {
    let mut harness = harness_of("// @group \"Rim\"\nuniform vec3 tint; // @param = #ff0000");
    harness
        .get_by_role_and_label(Role::ColorWell, "Tint")
        .click();
    harness.run();
    let button = harness
        .get_by_role_and_label(Role::ColorWell, "Tint")
        .rect();
    click(
        &mut harness,
        button.left_bottom() + egui::vec2(100.0, 180.0),
    );
    let color = harness.state().params()[0].numbers(harness.state().words());
    assert!(
        color[0] < 1.0 && color[1] > 0.0 && color[1] == color[2],
        "{color:?}"
    );

    harness.key_press(egui::Key::Escape);
    harness.run();
    harness.get_by_label("Rim").click();
    harness.run();
    assert!(harness.query_by_label("Reset Tint").is_none());
}

#[test]
fn picking_a_colour_keeps_its_intensity() {
    for (ty, default) in [("vec3", "4, 2, 0.5"), ("vec4", "4, 2, 0.5, 0.3")] {
        let mut harness = harness_of(&format!("uniform {ty} c; // @param 0..8 = {default} color"));
        let param = harness.state().params()[0].clone();
        let mut before = param.default_numbers();
        harness.get_by_role(Role::ColorWell).click();
        harness.run();
        let corner = harness.get_by_role(Role::ColorWell).rect().left_bottom();
        for x in [100.0, 200.0] {
            click(&mut harness, corner + egui::vec2(x, 180.0));
            let color = param.numbers(harness.state().words());
            assert!(color[0] == 4.0 && color[2] != before[2], "{color:?}");
            assert_eq!(color.get(3), before.get(3));
            before = color;
        }
    }
}

#[test]
fn an_event_is_a_button_that_sets_it_for_one_frame() {
    let shader = r#"/*{ "INPUTS": [{ "NAME": "clear", "TYPE": "event" }] }*/
        void main() { gl_FragColor = vec4(clear); }"#;
    let mut values = Values::new(&crate::try_text(shader).unwrap().effect);
    let show = move |ui: &mut egui::Ui, frames_set: &mut u32| {
        spritefx::inspect_values(ui, &mut values);
        *frames_set += values.words()[0];
    };
    let mut harness = Harness::new_ui_state(show, 0);
    assert!(harness.query_by_role(Role::CheckBox).is_none());
    for presses in [1, 2] {
        harness.get_by_role_and_label(Role::Button, "Clear").click();
        harness.run_steps(5);
        assert_eq!(*harness.state(), presses);
    }
}
