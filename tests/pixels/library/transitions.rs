//! A transition goes all the way from channel 0 to channel 1, or to its colour.

use super::flat;
use crate::rig::*;
use spritefx::Filter;

const SIZE: [u32; 2] = [48, 32];
const TRANSITIONS: [(&str, &[(&str, &str)]); 8] = [
    ("crossfade", &[("dip", "1"), ("zoom", "2")]),
    ("iris", &[("center", "0.2,0.7"), ("softness", "0.3")]),
    ("iris", &[("shape", "star"), ("opens", "true")]),
    ("iris", &[("shape", "box"), ("spin", "100")]),
    ("page_turn", &[]),
    ("page_turn", &[("angle", "0"), ("radius", "0.3")]),
    ("tile_wipe", &[("shuffle", "0.5")]),
    ("tile_wipe", &[("shape", "blind"), ("angle", "-60")]),
];

#[test]
fn each_goes_from_one_scene_to_the_next_with_no_jump_at_either_end() {
    let from = flat(SIZE, RED);
    let to = Picture::from_fn(SIZE, |x, y| [0, 5 * x as u8, 7 * y as u8, 255]);
    for (name, values) in TRANSITIONS {
        let mut shot = Shot::of(name, SIZE).with(0, &from, Filter::Linear);
        for (param, value) in values {
            shot = shot.set(param, value);
        }
        shot = shot.set("progress", "1").set("color", "#00ff00");
        assert_eq!(shot.fullscreen(), flat(SIZE, GREEN), "{name} {values:?}");

        shot = shot.with(1, &to, Filter::Linear);
        for (progress, expected, tolerance, strays) in [
            ("0", &from, 0, 0),
            ("0.002", &from, 24, 8),
            ("0.998", &to, 24, 8),
            ("1", &to, 1, 0),
        ] {
            shot = shot.set("progress", progress);
            let count = shot.fullscreen().differences(expected, tolerance);
            assert!(count <= strays, "{name} {values:?} at {progress}: {count}");
        }
    }
}
