//! z order among Bevy's own things, and among effects.

use crate::stage::*;
use bevy::prelude::*;
use bevy::sprite::SpriteAlphaMode;
use bevy::sprite_render::AlphaMode2d;

#[test]
fn among_sprites_masks_text_and_meshes() {
    let mut stage = Stage::new();
    let image = stage.add(pattern());
    let mesh = stage.add(Mesh::from(Circle::new(9.0)));
    let material = |stage: &mut Stage, alpha_mode| {
        let mut material = ColorMaterial::from(Color::srgba(0.9, 0.5, 0.1, 0.7));
        material.alpha_mode = alpha_mode;
        MeshMaterial2d(stage.add(material))
    };
    let mut ours = Vec::new();
    for step in 0..12 {
        // They are spawned out of order, and half are behind the origin.
        let rank = (step * 5 % 12) as f32;
        let place = at(4.0 * rank - 22.0, 0.0, 2.0 * rank - 11.0);
        let mut sprite = Sprite::from_image(image.clone());
        let own = place.with_scale(vec3(1.0, 3.0, 1.0));
        ours.push(stage.spawn((sprite.clone(), own)));
        let other = stage.spawn(place * at(2.0, 3.0, 1.0));
        match step % 6 {
            0 => stage.insert(other, sprite),
            1 => {
                sprite.alpha_mode = SpriteAlphaMode::Mask(0.6);
                stage.insert(other, sprite);
            }
            2 => stage.insert(other, Text2d::new("WM")),
            3 | 4 => {
                let mode = [AlphaMode2d::Opaque, AlphaMode2d::Blend][step % 2];
                let material = material(&mut stage, mode);
                stage.insert(other, (Mesh2d(mesh.clone()), material));
            }
            _ => {}
        }
    }
    let [bevy, ours] = stage.both(&ours);
    assert!(bevy.count(WHITE) > 0, "the text is missing");
    assert_eq!(bevy.mismatch(&ours, 2, "order"), None);
}

#[test]
fn among_other_effects_and_shared_values() {
    let mut stage = Stage::new();
    stage.spawn((square(WHITE, 8.0), paint(RED), at(0.0, 0.0, 4.0)));
    stage.spawn((square(WHITE, 24.0), paint(BLUE), at(0.0, 0.0, 2.0)));
    stage.spawn((square(WHITE, 40.0), paint(RED), at(0.0, 0.0, 0.0)));
    stage.spawn((square(GREEN, 16.0), at_rest(), at(0.0, 0.0, 3.0)));
    stage.spawn((square(GREEN, 32.0), at_rest(), at(0.0, 0.0, 1.0)));
    let picture = stage.frame();
    let rings = [2, 6, 10, 14, 18].map(|x| picture.at(x, 0));
    assert_eq!(rings, [RED, GREEN, BLUE, GREEN, RED]);
}

#[test]
fn follows_either_sprite_as_it_moves() {
    let mut stage = Stage::new();
    let ours = stage.spawn((square(RED, 8.0), at_rest(), at(0.0, 0.0, 2.0)));
    let bevys = stage.spawn((square(BLUE, 8.0), at(0.0, 0.0, 1.0)));
    assert_eq!(stage.settle().at(0, 0), RED);
    stage.insert(bevys, at(0.0, 0.0, 3.0));
    assert_eq!(stage.frame().at(0, 0), BLUE);
    stage.insert(ours, at(0.0, 0.0, 4.0));
    assert_eq!(stage.frame().at(0, 0), RED);
}

#[test]
fn ties_do_not_flicker() {
    let mut stage = Stage::new();
    stage.spawn((square(WHITE, 40.0), at_rest(), at(0.0, 0.0, -1.0)));
    stage.spawn(square(RED, 30.0));
    stage.spawn(square(GREEN, 30.0));
    stage.spawn((square(BLUE, 10.0), at_rest()));
    stage.spawn((square(WHITE, 6.0), paint(RED)));
    let first = stage.settle();
    assert_eq!(first.at(4, 0), BLUE);
    for _ in 0..4 {
        stage.frame().assert_matches(&first, "ties");
    }
}

/// The runtime may draw a crowd this dense off screen first, where there is no depth to test.
#[test]
fn a_masked_sprite_stands_in_a_dense_crowd() {
    let mut stage = Stage::new();
    let image = stage.add(flat(RED, 48));
    for index in 0..400 {
        let sprite = Sprite::from_image(image.clone());
        stage.spawn((sprite, at_rest(), at(0.0, 0.0, index as f32)));
    }
    stage.spawn((square(BLUE, 4.0), at_rest(), at(0.0, 0.0, 501.0)));
    let picture = stage.settle();
    assert_eq!([0, 3, 30].map(|x| picture.at(x, 0)), [BLUE, RED, BLACK]);
    let mut masked = square(GREEN, 8.0);
    masked.alpha_mode = SpriteAlphaMode::Mask(0.5);
    stage.spawn((masked, at(0.0, 0.0, 500.0)));
    let picture = stage.settle();
    assert_eq!([0, 3, 10].map(|x| picture.at(x, 0)), [BLUE, GREEN, RED]);
}
