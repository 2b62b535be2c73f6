//! With its effect at rest, a sprite is as Bevy draws it.

use crate::stage::*;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteAlphaMode};
use bevy_spritefx::Fx;
use bevy_spritefx::effects::Dissolve;

/// Draws sprites of the pattern both ways, and fails at the end with all that differed.
struct Cases {
    stage: Stage,
    plain: Sprite,
    tolerance: u8,
    mismatches: Vec<String>,
}

impl Cases {
    fn new() -> Self {
        let mut stage = Stage::new();
        stage
            .app
            .insert_resource(ClearColor(Color::srgb(0.2, 0.3, 0.4)));
        Self {
            plain: Sprite::from_image(stage.add(pattern())),
            stage,
            tolerance: 1,
            mismatches: Vec::new(),
        }
    }

    fn check(&mut self, name: &str, more: impl Bundle, edit: impl FnOnce(&mut Sprite)) {
        let mut sprite = self.plain.clone();
        edit(&mut sprite);
        let entity = self.stage.spawn((sprite, more));
        let [bevy, ours] = self.stage.both(&[entity]);
        self.mismatches
            .extend(bevy.mismatch(&ours, self.tolerance, name));
        self.stage.entity(entity).despawn();
    }

    fn finish(self) {
        assert!(self.mismatches.is_empty(), "{:#?}", self.mismatches);
    }
}

/// Keeps the edges of texels off the centres of pixels, where either side would be right.
fn nudged() -> Transform {
    at(0.137, 0.211, 0.0)
}

#[test]
fn frames_sizes_anchors_and_flips() {
    let mut cases = Cases::new();
    let layout = TextureAtlasLayout::from_grid(uvec2(8, 6), 2, 2, None, None);
    let layout = cases.stage.add(layout);
    let frame = |index| Some(TextureAtlas::from(layout.clone()).with_index(index));
    cases.check("plain", (), |_| ());
    cases.check("frame", (), |it| it.texture_atlas = frame(2));
    cases.check("frame-past-end", (), |it| it.texture_atlas = frame(9));
    cases.check("rect", (), |it| {
        it.rect = Some(Rect::new(3.0, 2.0, 13.0, 8.0))
    });
    cases.check("rect-in-frame", (), |it| {
        it.texture_atlas = frame(3);
        it.rect = Some(Rect::new(1.0, 2.0, 5.0, 6.0));
    });
    cases.check("size", (), |it| it.custom_size = Some(vec2(48.0, 24.0)));
    cases.check("negative-size", (), |it| {
        it.custom_size = Some(vec2(-48.0, 24.0))
    });
    cases.check("anchor", Anchor::BOTTOM_LEFT, |_| ());
    cases.check(
        "far-anchor",
        (Anchor(vec2(20.0, 0.0)), at(310.0, 0.0, 0.0)),
        |_| (),
    );
    cases.check("flip-x", Anchor::TOP_RIGHT, |it| it.flip_x = true);
    cases.check("flip-y", Anchor::TOP_RIGHT, |it| it.flip_y = true);
    cases.check("opaque", (), |it| it.alpha_mode = SpriteAlphaMode::Opaque);
    cases.finish();
}

#[test]
fn scaling_modes() {
    use SpriteScalingMode::*;
    let mut cases = Cases::new();
    for mode in [FillStart, FillCenter, FillEnd, FitStart, FitCenter, FitEnd] {
        for size in [vec2(32.0, 16.0), vec2(16.0, 24.0)] {
            let name = format!("{mode:?}-{}", size.x);
            cases.check(&name, (Anchor::CENTER_LEFT, nudged()), |it| {
                it.custom_size = Some(size);
                it.image_mode = SpriteImageMode::Scale(mode);
                it.flip_x = size.x < size.y;
            });
        }
    }
    cases.finish();
}

#[test]
fn tiles_and_slices() {
    let mut cases = Cases::new();
    let tiled = |tile_x, tile_y, stretch_value| SpriteImageMode::Tiled {
        tile_x,
        tile_y,
        stretch_value,
    };
    let sliced = |border: f32, max_corner_scale, fill| {
        SpriteImageMode::Sliced(TextureSlicer {
            border: BorderRect {
                min_inset: vec2(border, 2.0),
                max_inset: vec2(4.0, 3.0),
            },
            center_scale_mode: fill,
            sides_scale_mode: fill,
            max_corner_scale,
        })
    };
    let stretch = SliceScaleMode::Stretch;
    let tile = |stretch_value| SliceScaleMode::Tile { stretch_value };
    let large = Some(vec2(58.0, 44.0));
    for (name, mode, size) in [
        ("tiled", tiled(true, true, 1.0), large),
        ("tiled-x", tiled(true, false, 2.0), large),
        ("tile-cut", tiled(true, true, 2.0), Some(vec2(58.0, 10.0))),
        ("tiled-no-size", tiled(true, true, 0.5), None),
        ("sliced", sliced(3.0, 1.0, stretch), large),
        ("sliced-corners", sliced(3.0, 2.0, stretch), large),
        ("sliced-tiles", sliced(3.0, 2.0, tile(2.0)), large),
        (
            "sliced-small",
            sliced(3.0, 4.0, stretch),
            Some(vec2(32.0, 44.0)),
        ),
        (
            "sliced-no-centre",
            sliced(12.0, 1.0, stretch),
            Some(vec2(56.0, 44.0)),
        ),
    ] {
        cases.check(name, nudged(), |it| {
            it.custom_size = size;
            it.image_mode = mode;
            it.flip_y = name.ends_with('s');
        });
    }
    cases.finish();
}

#[test]
fn transforms() {
    let mut cases = Cases::new();
    let scaled = nudged().with_scale(vec3(3.0, -2.0, 1.0));
    cases.check("mirrored", scaled, |_| ());
    cases.check(
        "card",
        scaled.with_rotation(Quat::from_rotation_y(1.0)),
        |_| (),
    );
    // A turned child of a stretched parent is sheared. With a simple slope, the nudge still works.
    let parent = cases.stage.spawn((scaled, Visibility::default()));
    let angle = 0.75_f32.atan();
    let turned = at(1.0, 2.0, -5.0).with_rotation(Quat::from_rotation_z(angle));
    cases.check("sheared", (turned, ChildOf(parent)), |_| ());
    cases.finish();
}

#[test]
fn colours() {
    let mut cases = Cases::new();
    let color = Color::srgb_u8(200, 120, 40);
    cases.check("colour-alone", (), |it| {
        *it = Sprite::from_color(color, vec2(30.0, 20.0))
    });
    cases.check("faded", (), |it| {
        it.color = Color::srgba(1.0, 1.0, 0.0, 0.4)
    });
    // The runtime tints gamma-encoded values, and sRGB is not quite a power.
    cases.tolerance = 7;
    cases.check("tinted", (), |it| it.color = color);
    cases.finish();
}

#[test]
fn linear_filter_at_one_texel_to_a_pixel() {
    let mut cases = Cases::new();
    let mut image = pattern();
    image.sampler = ImageSampler::linear();
    cases.plain.image = cases.stage.add(image);
    cases.check("linear", (), |_| ());
    cases.finish();
}

#[test]
fn a_linear_image_keeps_its_edges_when_enlarged() {
    let mut cases = Cases::new();
    let mut image = flat(GREEN, 4);
    image.sampler = ImageSampler::linear();
    cases.plain.image = cases.stage.add(image);
    cases.check("linear-edges", (), |it| {
        it.custom_size = Some(Vec2::splat(40.0))
    });
    cases.finish();
}

#[test]
fn a_rect_is_cut_to_its_image() {
    let mut stage = Stage::new();
    let image = stage.add(flat(GREEN, 8));
    for (rect, pixels) in [
        (Rect::new(4.0, 0.0, 12.0, 8.0), 32),
        (Rect::new(20.0, 0.0, 28.0, 8.0), 0),
        (Rect::new(2.0, 2.0, 2.0, 2.0), 0),
        (Rect::new(f32::NAN, 0.0, f32::NAN, 8.0), 0),
    ] {
        let mut sprite = Sprite::from_image(image.clone());
        sprite.rect = Some(rect);
        let entity = stage.spawn((sprite, at_rest()));
        let picture = stage.frame();
        assert_eq!(picture.count(GREEN), pixels, "{rect:?}");
        assert_eq!(picture.at(0, 0), BLACK);
        stage.entity(entity).despawn();
    }
}

#[test]
fn visibility_is_inherited() {
    let mut stage = Stage::new();
    let parent = stage.spawn((Transform::default(), Visibility::Hidden));
    stage.spawn((square(WHITE, 8.0), paint(RED), ChildOf(parent)));
    assert_eq!(stage.settle().at(0, 0), BLACK);
    stage.insert(parent, Visibility::Visible);
    assert_eq!(stage.frame().at(0, 0), RED);
}

#[test]
fn a_sprite_changes_hands_without_a_gap_or_a_double() {
    let mut stage = Stage::new();
    // Drawn twice, it would be brighter.
    let faint = Sprite::from_color(Color::srgba(1.0, 1.0, 1.0, 0.2), Vec2::splat(8.0));
    let entity = stage.spawn(faint.clone());
    let bevy = stage.settle();
    assert_ne!(bevy.at(0, 0), BLACK);
    for _ in 0..2 {
        stage.insert(entity, at_rest());
        stage.frame().assert_matches(&bevy, "taken");
        stage.entity(entity).remove::<Fx<Dissolve>>();
        stage.frame().assert_matches(&bevy, "given-back");
    }

    stage.insert(entity, at_rest());
    stage.frame();
    stage
        .entity(entity)
        .remove::<Fx<Dissolve>>()
        .insert(paint(WHITE));
    stage.frame().assert_matches(&bevy, "swapped");
    stage.entity(entity).despawn();
    assert_eq!(stage.frame().at(0, 0), BLACK);

    // Bevy has never drawn this one, and it changes while it is ours.
    let entity = stage.spawn((square(RED, 20.0), at_rest()));
    stage.frame();
    stage.insert(entity, faint);
    stage.frame().assert_matches(&bevy, "changed");
    stage.entity(entity).remove::<Fx<Dissolve>>();
    stage.frame().assert_matches(&bevy, "given-back-changed");
}
