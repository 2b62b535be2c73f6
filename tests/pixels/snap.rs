//! Pixel snap.

use crate::rig::*;
use spritefx::effects::{Dissolve, DissolveParams};
use spritefx::{Blend, Filter, Sprite, SpriteList, SpriteMaterial};

const SIDE: u32 = 48;
const ZOOM: u32 = 3;

fn snapped(stages: &[&str], size: [u32; 2]) -> Shot {
    Shot {
        snaps: true,
        ..Shot::new(effect(stages), size)
    }
}

/// Checks that, magnified and mirrored, each texel is one block of the colour that it has at 1:1.
fn assert_on_the_grid(stages: &[&str], filter: Filter) {
    let mut shot = snapped(stages, [SIDE; 2]);
    shot.blend = Blend::Alpha;
    let small = shot.sprite(&Picture::wizard(), filter, |sprite| sprite);
    shot.frame.size = [SIDE * ZOOM; 2];
    let large = shot.sprite(&Picture::wizard(), filter, |sprite| {
        sprite.with_scale(ZOOM as f32).with_flip(true, false)
    });
    let expected = Picture::from_fn(large.size, |x, y| small.at(SIDE - 1 - x / ZOOM, y / ZOOM));
    assert!(small.pixels.iter().filter(|pixel| pixel[3] > 0).count() > 50);
    assert_eq!(
        large.differences(&expected, 1),
        0,
        "{stages:?} with {filter:?}"
    );
}

#[test]
fn effects_stay_on_the_grid_at_any_zoom() {
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmap] {
        assert_on_the_grid(&["ripple", "dissolve"], filter);
    }
    for stages in [
        &["dissolve", "twist"][..],
        &["outline", "hologram"],
        &["glow"],
        &["radial_wipe"],
    ] {
        assert_on_the_grid(stages, Filter::Nearest);
    }
}

#[test]
fn at_one_pixel_to_a_texel_it_changes_nothing_but_derivatives() {
    let mut shot = snapped(&["ripple", "shine"], [SIDE; 2]);
    let draw = |shot: &Shot| shot.sprite(&Picture::wizard(), Filter::Linear, |sprite| sprite);
    let with = draw(&shot);
    shot.snaps = false;
    assert!(with.differences(&draw(&shot), 2) <= 2);
}

#[test]
fn derivatives_count_for_each_texel_in_helpers_and_loops_and_beside_a_discard() {
    let text = "float slope(float value) { return dFdx(value); }
        void mainImage(out vec4 O, vec2 U) {
            O = vec4(slope(U.x * U.x) + slope(10. * U.x), dFdy(U.y * 40.), 0, 255);
            for (int i = 1; i <= int(iResolution.x); i++) O.b += fwidth(U * float(i)).y;
            O /= 255.;
            if (U.x > 3.) discard;
        }";
    let art = Picture::from_fn([4, 4], |_, _| WHITE);
    let picture = snapped(&[text], [28, 28]).sprite(&art, Filter::Nearest, |it| it.with_scale(7.0));
    let expected = Picture::from_fn([28, 28], |x, _| match x / 7 {
        3 => CLEAR,
        // From (n + 0.5)^2 to (n + 1.5)^2 is 2n + 2.
        texel => [2 * texel as u8 + 12, 40, 10, 255],
    });
    assert_eq!(picture, expected);
}

#[test]
fn positions_are_those_of_the_texels_centre() {
    let text = "uniform vec2 world; // @input world_position
        uniform vec2 pixel; // @input screen_position
        O = vec4(floor(world.x) / 255., floor(pixel.y + .01) / 255., fract(sin(world.y)*4e4), 1);";
    let art = Picture::from_fn([4, 4], |_, _| WHITE);
    let picture = snapped(&[text], [24, 24]).sprite(&art, Filter::Linear, |it| it.with_scale(6.0));
    assert_eq!(
        picture,
        Picture::from_fn([24, 24], |x, y| picture.at(x / 6 * 6, y / 6 * 6))
    );
    assert_eq!(picture.at(7, 0)[..2], [9, 21]);
}

#[test]
fn a_list_keeps_snapped_and_smooth_sprites_apart() {
    let mut shot = snapped(&["dissolve"], [96, 96]);
    shot.blend = Blend::Alpha;
    shot.clear = wgpu::Color::BLACK;
    let atlas = Picture::wizard().texture(&shot.context, Filter::Nearest);
    let sprite = Sprite::new(atlas.whole(), [48.0, 48.0]).with_scale(3.0);
    let mut material = SpriteMaterial::<Dissolve>::new(&atlas);
    let mut list = SpriteList::new(&shot.context);
    let params = DissolveParams::default();
    list.push(&material, sprite.with_position([-99.0, 0.0]), &params)
        .unwrap();
    material.set_pixel_snap(true);
    list.push(&material, sprite, &params).unwrap();
    let prepare =
        |list: &mut SpriteList, encoder: &mut _, frame: &_| list.prepare(encoder, frame).unwrap();
    let picture = paint(
        &shot.context,
        [96, 96],
        &mut list,
        prepare,
        SpriteList::render,
    );
    assert_eq!(picture.differences(&shot.sprites(&atlas, &[sprite]), 1), 0);
    shot.snaps = false;
    assert!(picture.differences(&shot.sprites(&atlas, &[sprite]), 8) > 100);
}
