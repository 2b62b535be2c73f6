//! A stack draws what its effects draw one after another.

use crate::rig::*;
use spritefx::Filter;

const SHIFT: &str = "// @padding 2\nO = texture(iChannel0, (U + vec2(2, -1)) / iResolution.xy);";
const GRAIN: &str = "float total;\ntotal += mod(U.x + 3. * U.y, 5.) / 9.; O = texture(iChannel0, U / iResolution.xy) * vec4(2, total, 1, 1);";
const HOLES: &str = "void cut(vec2 p) { if (mod(p.x, 4.) < 1.) discard; }\ncut(U); O = texture(iChannel0, U / iResolution.xy);";
const FETCH: &str = "O = texelFetch(iChannel0, ivec2(U), 0).bgra;";

const STACKS: [&[&str]; 7] = [
    &["palette", "wind", "outline", "flash", "dissolve"],
    &["flash", "hsv_adjust", "flash"],
    &[GRAIN, SHIFT, GRAIN, "drop_shadow"],
    &[GRAIN, "ripple", FETCH],
    &[HOLES, "outline", FETCH],
    &[GRAIN, "blur"],
    &["blur", "blur"],
];

#[test]
fn full_screen() {
    for (stack, filter) in STACKS
        .into_iter()
        .flat_map(|stack| [(stack, Filter::Nearest), (stack, Filter::Linear)])
    {
        let draw = |stages: &[&str], input: &Picture| {
            Shot::new(effect(stages), [48, 40])
                .with(0, input, filter)
                .fullscreen()
        };
        let one_by_one = stack
            .iter()
            .fold(Picture::wizard(), |picture, stage| draw(&[stage], &picture));
        assert_eq!(
            draw(stack, &Picture::wizard()).differences(&one_by_one, 3),
            0,
            "{stack:?}, {filter:?}"
        );
    }
}

#[test]
fn on_a_sprite() {
    // The margin keeps each stage's picture inside the frame, so that it can be the next one's.
    let wizard = Picture::wizard();
    let roomy = Picture::from_fn([64, 64], |x, y| {
        if (16..48).contains(&x) && (16..48).contains(&y) {
            wizard.at(x - 16, y - 16)
        } else {
            CLEAR
        }
    });
    for stack in &STACKS[..6] {
        let draw = |stages: &[&str], input: &Picture| {
            Shot::new(effect(stages), [64, 64]).sprite(input, Filter::Nearest, |sprite| sprite)
        };
        let one_by_one = stack
            .iter()
            .fold(roomy.clone(), |picture, stage| draw(&[stage], &picture));
        assert!(
            draw(stack, &roomy).differences(&one_by_one, 3) <= 1,
            "{stack:?}"
        );
    }
}

#[test]
fn paddings_add_up_and_each_stage_has_its_own_values() {
    let shot = Shot::new(
        effect(&["outline", "drop_shadow", "flash", "flash"]),
        [9, 1],
    )
    .set("outline.color", "#00ff00");
    let shot = shot
        .set("drop_shadow.color", "#0000ff")
        .set("offset", "3, 0")
        .set("flash.amount", "0")
        .set("flash_2.amount", "0");
    assert_eq!(shot.compiled.padding(shot.values.words(), [1, 1]), [4, 1]);
    let picture = shot.sprite(
        &Picture::from_fn([1, 1], |_, _| RED),
        Filter::Linear,
        |sprite| sprite,
    );
    assert_eq!(
        picture.pixels,
        [CLEAR, CLEAR, CLEAR, GREEN, RED, GREEN, BLUE, BLUE, BLUE]
    );
}

#[test]
fn stages_fuse_unless_that_would_cost_samples() {
    assert_eq!(
        effect(&["wind", "palette", "flash", "vignette", "dissolve"])
            .effect
            .passes
            .len(),
        1
    );
    let blurs = effect(&["blur", "flash", "blur"]).effect;
    assert_eq!(blurs.passes.len(), 2);
    assert!(blurs.sprite.as_ref().unwrap_err().contains("576 samples"));
}
