//! Effects that move a sprite's vertices.

use crate::rig::*;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::effects::{Flash, FlashParams};
use spritefx::{Blend, Filter, HiddenPixels, Sprite, SpriteList, SpriteMaterial};

const SIZE: [u32; 2] = [96, 96];

/// A shader that draws its picture, with the body of `vec2 move(vec2 p)` and these annotations.
fn mover(annotations: &str, body: &str) -> String {
    shader(&format!(
        "{annotations}\nvec2 move(vec2 p) {{ {body} }}\n{COPY}"
    ))
}

fn ramp() -> Picture {
    Picture::from_fn([32, 32], |x, y| [x as u8 * 8, y as u8 * 8, 255, 255])
}

fn on_ramp(stages: &[&str], place: impl Fn(Sprite) -> Sprite) -> Picture {
    Shot::new(effect(stages), SIZE).sprite(&ramp(), Filter::Nearest, place)
}

#[test]
fn moving_the_corners_equals_placing_the_sprite_there() {
    let squash = mover(
        "// @vertex move",
        "return vec2(16. + 2. * (p.x - 16.), .5 * p.y);",
    );
    let expected = on_ramp(&[COPY], |it| {
        it.with_size([64.0, 16.0]).with_position([48.0, 56.0])
    });
    assert_eq!(
        on_ramp(&[&squash], |sprite| sprite).differences(&expected, 8),
        0
    );
}

#[test]
fn a_grid_that_stays_put_draws_every_pixel_once() {
    let draw = |stages: &[&str]| {
        let mut shot = Shot::new(effect(stages), SIZE);
        shot.blend = Blend::Additive;
        shot.clear = wgpu::Color::BLACK;
        shot.sprite(&ramp(), Filter::Linear, |sprite| {
            sprite
                .with_scale(1.7)
                .with_rotation(0.3)
                .with_tint([0.4; 4])
        })
    };
    let padded = "// @padding 3\nO = vec4(1);";
    for grid in ["1x1", "7x3", "2x9", "64x64"] {
        let still = mover(&format!("// @vertex move {grid}"), "return p;");
        assert!(
            draw(&[&still]).differences(&draw(&[COPY]), 1) <= 2,
            "{grid}"
        );
        assert!(
            draw(&[&still, padded]).differences(&draw(&[padded]), 1) <= 2,
            "{grid}"
        );
    }
}

#[test]
fn a_grid_bends_and_the_moves_of_a_stack_add_up_within_their_travels() {
    let fold = mover(
        "// @vertex move 1x4",
        "return p + vec2(max(p.y - 16., 0.), 0);",
    );
    let lift = mover("// @vertex move\n// @travel vec2(0, 5)", "return p + 99.;");
    let picture = on_ramp(&[&fold, "dissolve", &lift], |sprite| sprite);
    assert!(picture.differences(&on_ramp(&[&fold, &lift], |sprite| sprite), 8) > 100);
    let picture = on_ramp(&[&fold, &lift], |sprite| sprite);
    assert_eq!(
        [picture.at(32, 58), picture.at(32, 59)],
        [ramp().at(0, 31), CLEAR]
    );
    assert_eq!(
        [picture.at(32, 44), picture.at(31, 44)],
        [ramp().at(0, 17), CLEAR]
    );
    assert_eq!([picture.at(46, 27), picture.at(70, 26)], [CLEAR; 2]);
    assert_eq!(picture.at(70, 27)[1..], [0, 255, 255]);
}

#[test]
fn the_function_has_the_parameters_the_inputs_and_whole_textures() {
    let head = "uniform float own; // @param = 3
        uniform float both; // @param = 2 shared
        uniform vec2 world; // @input world_position
        float global = 2. * own;
        // @vertex move";
    let body = "return p + vec2(global + both + iTime * 10., \
        texture(iChannel1, p).g * 4. + step(99., world.x) * 9.);";
    let green = Picture::from_fn([4, 4], |_, _| GREEN);
    let shot = Shot::of(&mover(head, body), SIZE).with(1, &green, Filter::Mipmap);
    let expected = on_ramp(&[COPY], |sprite| sprite.with_position([63.0, 44.0]));
    // An own z takes the extended shader.
    for z in [0.0, 0.5] {
        assert_eq!(
            shot.sprite(&ramp(), Filter::Nearest, |it| it.with_z(z)),
            expected
        );
    }
}

#[test]
fn a_fragment_is_told_where_it_has_moved_to() {
    let inputs = "uniform vec2 world; // @input world_position
        uniform vec2 pixel; // @input screen_position
        O = vec4(world / 96., pixel.y / 96., 1);";
    let bulge = mover(
        "// @vertex move 4x4",
        "return (p - 16.) * (4. + sin(p.x)) + 16.;",
    );
    let shot = Shot::new(effect(&[&bulge, inputs]), SIZE);
    let picture = shot.sprite(&ramp(), Filter::Linear, |sprite| sprite);
    assert_eq!(
        picture.differences(&Shot::of(inputs, SIZE).fullscreen(), 1),
        0
    );
}

#[test]
fn a_list_allows_for_the_travel() {
    let context = context();
    let atlas = ramp().texture(&context, Filter::Nearest);
    let flash = SpriteMaterial::<Flash>::new(&atlas);
    for (travel, draws) in [("", 3), ("// @travel 40", 3), ("// @travel 8", 2)] {
        let shot = Shot::of(
            &mover(
                &format!("// @vertex move\n{travel}"),
                "return p + vec2(40, 0);",
            ),
            SIZE,
        );
        let material = SpriteMaterial::from_effect(&atlas, shot.compiled.effect.clone()).unwrap();
        let mut list = SpriteList::new(&context);
        let right = Sprite::new(atlas.whole(), [76.0, 48.0]);
        list.push(&flash, right, &FlashParams::default()).unwrap();
        list.push_values(&material, right.with_position([20.0, 48.0]), &shot.values)
            .unwrap();
        list.push(&flash, right, &FlashParams::default()).unwrap();
        let prepare = |list: &mut SpriteList, encoder: &mut _, frame: &_| {
            list.prepare(encoder, frame).unwrap()
        };
        paint(&context, SIZE, &mut list, prepare, SpriteList::render);
        assert_eq!(list.draw_count(), draws, "{travel}");
    }
}

#[test]
fn a_sprite_that_folds_over_itself_shows_both_layers_where_hidden_pixels_are_skipped() {
    let fold = mover("// @vertex move 2x1", "return vec2(abs(p.x - 16.), p.y);");
    let art = Picture::from_fn([32, 32], |x, y| match (x < 16, y < 16) {
        (true, true) | (false, false) => [x as u8 * 8, 255, 0, 255],
        _ => [255, 0, 0, 128],
    });
    let [drawn, skipped] = [HiddenPixels::Drawn, HiddenPixels::Skipped].map(|choice| {
        let mut shot = Shot::of(&fold, SIZE);
        shot.context = shot.context.with_hidden_pixels(choice);
        shot.blend = Blend::Alpha;
        shot.sprite(&art, Filter::Nearest, |sprite| sprite)
    });
    assert_eq!(skipped.differences(&drawn, 1), 0);
}

#[test]
fn sway_is_rooted_and_leans_the_same_way_when_flipped() {
    let shot = Shot::of("sway", SIZE)
        .set("amount", "0")
        .set("lean", "0.15625");
    let solid = Picture::from_fn([8, 64], |_, _| WHITE);
    for is_flipped in [false, true] {
        let picture = shot.sprite(&solid, Filter::Nearest, |it| {
            it.with_flip(is_flipped, false)
        });
        let left = |y: u32| (0..96).find(|&x| picture.at(x, y) == WHITE);
        assert_eq!([79, 48, 17].map(left), [44, 46, 54].map(Some));
        assert_eq!([15, 80].map(left), [None; 2]);
    }
    assert_eq!(
        shot.compiled.padding(shot.values.words(), [8, 64]),
        [10, 10]
    );
}

#[test]
fn only_the_annotation_makes_a_function_move_vertices() {
    let plain = on_ramp(&[COPY], |sprite| sprite);
    for prose in [
        "",
        "// @vertex shader",
        "// @vertex and fragment",
        "// @vertex main",
        "// @travel far!",
    ] {
        let text = shader(&format!(
            "{prose}\nvec2 vertex(vec2 p) {{ return p + 9.; }}\n{COPY}"
        ));
        assert_eq!(on_ramp(&[&text], |sprite| sprite), plain, "{prose}");
    }
}

#[test]
fn mistakes_are_named() {
    for (annotation, body, message) in [
        ("mov", "return p;", "did you mean `move`?"),
        (
            "nothing 2x2",
            "return p;",
            "needs a function `vec2 nothing(vec2 position)`",
        ),
        ("move 0x3", "return p;", "each 1 to 64"),
        ("move 3x", "return p;", "each 1 to 64"),
        (
            "move\n// @vertex move",
            "return p;",
            "a shader has one `@vertex`",
        ),
        (
            "move\n// @travel iTime",
            "return p;",
            "a travel can use only parameters",
        ),
        ("move", "return dFdx(p);", "cannot take a derivative"),
        (
            "move",
            "if (p.x > 1.) discard; return p;",
            "cannot `discard`",
        ),
        (
            "move",
            "return texture(iChannel0, p).xy;",
            "cannot read the sprite's own picture",
        ),
    ] {
        let text = mover(&format!("// @vertex {annotation}"), body);
        let error = compile(&[ShaderSource::text("test", text)], &Options::default()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
