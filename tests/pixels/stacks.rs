//! A stack draws what its effects draw one after another.

use crate::rig::*;
use spritefx::compiler::Compiled;
use spritefx::{ColorSpace, Filter, Target, Texture, TextureOptions, Values};
use std::sync::LazyLock;

const SHIFT: &str = "// @padding 2\nO = texture(iChannel0, (U + vec2(2, -1)) / iResolution.xy);";
const GRAIN: &str = "float total;\ntotal += mod(U.x + 3. * U.y, 5.) / 9.; O = texture(iChannel0, U / iResolution.xy) * vec4(2, total, 1, 1);";
const HOLES: &str = "void cut(vec2 p) { if (mod(p.x, 4.) < 1.) discard; }\ncut(U); O = texture(iChannel0, U / iResolution.xy);";
const FETCH: &str = "O = texelFetch(iChannel0, ivec2(U), 0).bgra;";

const BOX: &str = "for (int i = 0; i < 9; i++) O += texture(iChannel0, (U + vec2(i % 3 - 1, i / 3 - 1)) / iResolution.xy) / 9.;";

const STACKS: [&[&str]; 11] = [
    &[BOX, HOLES, BOX, BOX],
    &["dissolve", "pixelate"],
    &["dissolve", "outline"],
    &["dissolve", "twist"],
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

/// The margin keeps each stage's picture inside the frame, so that it can be the next one's.
fn roomy_wizard() -> Picture {
    let wizard = Picture::wizard();
    Picture::from_fn([64, 64], |x, y| {
        if (16..48).contains(&x) && (16..48).contains(&y) {
            wizard.at(x - 16, y - 16)
        } else {
            CLEAR
        }
    })
}

#[test]
fn on_a_sprite() {
    let roomy = roomy_wizard();
    for stack in &STACKS {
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
    let boxes = effect(&[BOX, "flash", BOX]).effect;
    assert_eq!((boxes.passes.len(), boxes.scratch.len()), (2, 1));
    assert!(effect(&["flash", BOX, "flash"]).effect.scratch.is_empty());
}

#[test]
fn a_first_stage_that_never_writes_alpha_is_opaque() {
    let toy = "O.rgb = vec3(.2, .6, 1);";
    // The second stack has a buffer between its passes.
    for stack in [&[toy, "blur"][..], &[toy, "blur", "blur"]] {
        let mut shot = Shot::new(effect(stack), [32, 32]);
        shot.blend = spritefx::Blend::Opaque;
        assert_near(shot.fullscreen().at(16, 16), [51, 153, 255, 255]);
    }
}

#[test]
fn a_stage_that_reads_its_picture_upside_down_does_so_in_a_stack() {
    let export = format!(
        r#"{{"renderpass": [{{"type": "image", "name": "Image", "code": {:?}, "inputs": [
            {{"channel": 0, "id": 1, "ctype": "texture", "sampler": {{"vflip": "false"}}}}
        ]}}]}}"#,
        shader(COPY)
    );
    let flipped = [BLUE, WHITE, RED, GREEN];
    for stack in [&[&*export][..], &[COPY, &export], &[&export, COPY]] {
        let corners = Picture::corners();
        let shot = Shot::new(effect(stack), [2, 2]).with(0, &corners, Filter::Nearest);
        assert_eq!(shot.fullscreen().pixels, flipped);
        let sprite = shot.sprite(&corners, Filter::Nearest, |sprite| sprite);
        assert_eq!(sprite.pixels, flipped);
    }
}

#[test]
fn a_stage_sees_the_padding_of_those_before() {
    let tile = Picture::from_fn([8, 8], |_, _| RED);
    let draw = |next: &[&str], settings: &[(&str, &str)]| {
        let stack = [&["outline"], next].concat();
        let mut shot = Shot::new(effect(&stack), [16, 16]).set("thickness", "2");
        for (name, value) in settings {
            shot = shot.set(name, value);
        }
        shot.sprite(&tile, Filter::Nearest, |sprite| sprite)
    };
    let outline = draw(&[], &[]);
    assert_eq!([outline.at(1, 8)[3], outline.at(2, 8)[3]], [0, 255]);
    let pixelated = draw(&["pixelate"], &[("size", "1")]);
    assert_eq!(pixelated.differences(&outline, 1), 0);
    let screen = draw(&["crt"], &[]);
    for (x, y) in [(3, 8), (12, 8), (8, 3), (8, 12)] {
        assert!(screen.at(x, y)[1] > 60, "{:?}", screen.at(x, y));
    }
    let bounds = draw(&["O = (iBounds + 2.) / 255.; O.a = 1.;"], &[]);
    assert_eq!(bounds.at(8, 8), [0, 0, 12, 255]);
}

/// A driver inlines every call, so four reads in each stage must not become 4 to the 32nd.
#[test]
fn thirty_two_stages_that_each_read_in_several_branches() {
    let own = "texture(iChannel0, U / iResolution.xy)";
    let beside = "texture(iChannel0, (U + vec2(float(uMode) - 1., 0)) / iResolution.xy)";
    for read in [own, beside] {
        let modes = format!(
            "uniform int uMode; // @param none|turn|grey|dark = turn shared\n\
             if (uMode == 0) O = {read}; else if (uMode == 1) O = {read}.gbra; \
             else if (uMode == 2) O = {read}.ggga; else O = {read} * .5;"
        );
        let corners = Picture::corners();
        let shot = Shot::new(effect(&[&*modes; 32]), [2, 2]).with(0, &corners, Filter::Nearest);
        let turned_twice = [GREEN, BLUE, RED, WHITE];
        assert_eq!(shot.fullscreen().pixels, turned_twice);
        let sprite = shot.sprite(&corners, Filter::Nearest, |sprite| sprite);
        assert_eq!(sprite.pixels, turned_twice);
    }
}

/// Draws ordered pairs of the library's effects on a sprite, and compares each with the two in turn.
/// They are numbered row by row.
fn check_library_pairs(pairs: &[usize], threads: usize) {
    let effects = spritefx_effects::EFFECTS;
    let art = roomy_wizard();
    let draw = |compiled: &Compiled, input: &Picture| {
        Shot::new(compiled.clone(), [64, 64]).sprite(input, Filter::Nearest, |sprite| sprite)
    };
    let alone = |index: usize| LazyLock::new(move || effect(&[effects[index].name]));
    let alone: Vec<_> = (0..effects.len()).map(alone).collect();
    let between = |index: usize| {
        let (alone, art) = (&alone, &art);
        LazyLock::new(move || {
            let fine = draw_finely(&alone[index], &art.texture(&context(), Filter::Nearest));
            // A stack keeps each stage's result within 0..1.
            let clamp = effect(&["O = clamp(texture(iChannel0, U / iResolution.xy), 0., 1.);"]);
            (draw(&alone[index], art), draw_finely(&clamp, &fine))
        })
    };
    let between: Vec<_> = (0..effects.len()).map(between).collect();
    let check = |pair: usize| {
        let [first, second] = [pair / effects.len(), pair % effects.len()];
        let names = [effects[first].name, effects[second].name];
        let stacked = draw(&effect(&names), &art);
        if stacked.pixels.iter().all(|pixel| pixel[3] == 0) {
            return Some(format!("{names:?} draws nothing"));
        }
        // Alone, the second has no earlier padding to fit itself to or to read. And vertices move
        // last, so that both stages are worked out between texels.
        let padding = alone[first].padding(Values::new(&alone[first].effect).words(), art.size);
        let is_drawn = |[x, y]: [u32; 2]| between[first].0.at(x, y)[3] > 0;
        let spills = (0..64).any(|at| {
            [[at, 0], [at, 63], [0, at], [63, at]]
                .into_iter()
                .any(is_drawn)
        });
        if (padding != [0, 0] && (spills || effects[second].source.contains("iBounds")))
            || [first, second]
                .iter()
                .any(|&it| effects[it].source.contains("@vertex"))
        {
            return None;
        }
        let shot = Shot::new(alone[second].clone(), art.size);
        let (_, input) = &*between[first];
        let in_turn = shot.sprites(input, &[shot.centered(input.whole())]);
        // Of the many reads of a streak, one now and then falls on the line between two texels.
        let is_streak = effects[second].source.contains("firstRead");
        let count = shown(&stacked).differences(&shown(&in_turn), if is_streak { 16 } else { 4 });
        // The picture between the two is rounded, so a threshold may fall on its other side.
        (count > art.pixels.len() / 200).then(|| format!("{names:?} differs in {count} pixels"))
    };
    let wrong: Vec<String> = std::thread::scope(|scope| {
        let share = |thread: usize| {
            let pairs = pairs.iter().copied().skip(thread).step_by(threads);
            scope.spawn(|| {
                // A long run that is stopped has then said what it found.
                let faults = pairs.filter_map(check).inspect(|fault| println!("{fault}"));
                faults.collect::<Vec<_>>()
            })
        };
        let shares: Vec<_> = (0..threads).map(share).collect();
        shares
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// An effect on a sprite, in half floats. Eight bits would lose the faint edge that a later stage's
/// distance takes for shape.
fn draw_finely(compiled: &Compiled, atlas: &Texture) -> Texture {
    let color_space = ColorSpace::Gamma;
    let mut shot = Shot::new(compiled.clone(), atlas.size());
    shot.context = shot.context.with_target(Target {
        color_space,
        ..wgpu::TextureFormat::Rgba16Float.into()
    });
    let (canvas, encoder) = shot.record_sprites(atlas, &[shot.centered(atlas.whole())]);
    canvas.submit(encoder).unwrap();
    let options = TextureOptions {
        color_space,
        ..Filter::Nearest.into()
    };
    Texture::from_wgpu(&shot.context, canvas.texture(), options).unwrap()
}

/// Each colour for as much as it shows.
fn shown(picture: &Picture) -> Picture {
    Picture::from_fn(picture.size, |x, y| {
        let [red, green, blue, alpha] = picture.at(x, y);
        let [red, green, blue] =
            [red, green, blue].map(|it| (u32::from(it) * u32::from(alpha) / 255) as u8);
        [red, green, blue, alpha]
    })
}

#[test]
fn some_pairs_of_the_library_draw_as_the_two_in_turn() {
    // With this step, every other effect is the first of one pair, and the second of another.
    let count = spritefx_effects::EFFECTS.len();
    let pairs: Vec<_> = (0..count * count).step_by(2 * (count - 1)).collect();
    check_library_pairs(&pairs, 1);
}

/// `SPRITEFX_FIRST_EFFECTS=blur,glow` runs only the pairs that start with those.
#[test]
#[ignore = "needs a GPU: Mesa's software driver takes a second for each pair"]
fn every_pair_of_the_library_draws_as_the_two_in_turn() {
    let effects = spritefx_effects::EFFECTS;
    let firsts = std::env::var("SPRITEFX_FIRST_EFFECTS").ok();
    let is_wanted = |pair: &usize| {
        let first = effects[pair / effects.len()].name;
        firsts
            .as_ref()
            .is_none_or(|it| it.split(',').any(|name| name == first))
    };
    let pairs: Vec<_> = (0..effects.len().pow(2)).filter(is_wanted).collect();
    assert!(!pairs.is_empty(), "no effect has such a name");
    check_library_pairs(&pairs, std::thread::available_parallelism().unwrap().get());
}
