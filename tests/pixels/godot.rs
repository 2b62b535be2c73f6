//! Godot's shaders. The values for Godot 3 are those that Godot 3.2.3 draws.

use crate::rig::*;
use spritefx::compiler::{Compiled, Options, ShaderSource, compile};
use spritefx::{Blend, Camera, Filter, Sprite, SpriteBatch, Values, YAxis};

const GREY: wgpu::Color = wgpu::Color {
    r: 0.4,
    g: 0.4,
    b: 0.4,
    a: 1.0,
};

fn source(name: &str, text: &str) -> ShaderSource {
    ShaderSource::text(name, format!("shader_type canvas_item;\n{text}"))
}

fn compiled(stages: &[ShaderSource]) -> Compiled {
    compile(stages, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn four(text: &str, size: [u32; 2]) -> Shot {
    Shot::new(compiled(&[source("test", text)]), size)
}

fn three(text: &str, size: [u32; 2]) -> Shot {
    Shot::new(compiled(&[source("test.shader", text)]), size)
}

fn fragment(body: &str) -> String {
    format!("void fragment() {{ {body} }}")
}

fn drawn(shot: &Shot, picture: &Picture) -> Picture {
    shot.sprite(picture, Filter::Nearest, |sprite| sprite)
}

fn white(size: [u32; 2]) -> Picture {
    Picture::from_fn(size, |_, _| WHITE)
}

/// A sprite shader that is given no blend.
fn with_own_blend(shots: &[Shot], picture: &Picture, chosen: Option<Blend>) -> Picture {
    let context = &shots[0].context;
    let atlas = picture.texture(context, Filter::Nearest);
    let effect = |shot: &Shot| shot.compiled.effect.clone();
    let mut batch = SpriteBatch::from_effect(context, &atlas, effect(&shots[0])).unwrap();
    chosen.inspect(|&blend| batch.set_blend(blend));
    for later in &shots[1..] {
        batch.set_effect(effect(later)).unwrap();
    }
    let canvas = spritefx::headless::Canvas::new(context, picture.size).unwrap();
    let mut encoder = canvas.encoder();
    let values = Values::new(&shots[0].compiled.effect);
    let sprites = [(shots[0].centered(atlas.whole()), &values)];
    batch
        .prepare_values(&mut encoder, &shots[0].frame, &sprites)
        .unwrap();
    batch.render(&mut canvas.begin(&mut encoder, GREY));
    Picture::read(&canvas, encoder)
}

#[test]
fn library_effects_in_godots_language_give_the_same_picture() {
    let wizard = Picture::wizard();
    let [width, height] = wizard.size;
    // Opaque neighbours lie all round the frame.
    let atlas = Picture::from_fn([width + 10, height + 6], |x, y| {
        let inside = (x.wrapping_sub(7), y.wrapping_sub(2));
        match inside {
            (x, y) if x < width && y < height => wizard.at(x, y),
            _ => GREEN,
        }
    });
    for name in ["flash", "outline", "twist"] {
        let pictures = |source: String| {
            let compiled = compiled(&[ShaderSource::file(source)]);
            let filter = if name == "outline" {
                Filter::Nearest
            } else {
                Filter::Linear
            };
            let shot = Shot::new(compiled.clone(), [width + 8, height + 8]);
            let texture = atlas.texture(&shot.context, filter);
            let frame = texture.region(7, 2, width, height).unwrap();
            let fullscreen = Shot::new(compiled, wizard.size).with(0, &wizard, filter);
            [
                shot.sprites(&texture, &[shot.centered(frame)]),
                fullscreen.fullscreen(),
            ]
        };
        let glsl = pictures(name.into());
        let godot = pictures(format!("tests/shaders/godot/{name}.gdshader"));
        assert!(glsl[1].differences(&wizard, 2) > 20, "{name} does nothing");
        for (glsl, godot) in glsl.iter().zip(&godot) {
            assert_eq!(godot.differences(glsl, 2), 0, "{name} at {:?}", glsl.size);
        }
    }
}

#[test]
fn color_starts_with_the_texture_unless_godot_3_names_it() {
    let corners = Picture::corners();
    for (text, in_four, in_three) in [
        ("", GREEN, GREEN),
        ("void light() {}", GREEN, GREEN),
        (
            "void fragment() { COLOR.b = 0.0; }",
            GREEN,
            [255, 255, 0, 255],
        ),
        (
            "void vertex() { COLOR.g = 0.2; }",
            [0, 51, 0, 255],
            [255, 51, 255, 255],
        ),
    ] {
        assert_near(drawn(&four(text, [2, 2]), &corners).at(1, 0), in_four);
        assert_near(drawn(&three(text, [2, 2]), &corners).at(1, 0), in_three);
    }
    let modulated = three(&fragment("COLOR = MODULATE"), [2, 2]);
    let tinted = modulated.sprite(&corners, Filter::Nearest, |it| {
        it.with_tint([1.0, 0.2, 0.0, 1.0])
    });
    assert_near(tinted.at(0, 0), [255, 51, 0, 255]);
}

#[test]
fn the_screen_counts_from_the_top_in_godot_4_and_the_bottom_in_godot_3() {
    let text = fragment(
        "COLOR = vec4(UV.y, SCREEN_UV.y, FRAGCOORD.y * SCREEN_PIXEL_SIZE.y, 0.5 + dFdy(UV.y));",
    );
    // The sprite is half as high as the screen.
    assert_near(
        drawn(&four(&text, [4, 8]), &white([4, 4])).at(1, 2),
        [32, 80, 80, 191],
    );
    assert_near(
        drawn(&three(&text, [4, 8]), &white([4, 4])).at(1, 2),
        [32, 175, 175, 64],
    );
    assert_near(four(&text, [4, 4]).fullscreen().at(1, 0), [32, 32, 32, 191]);
}

#[test]
fn the_frame_goes_on_past_its_edge_and_no_neighbour_bleeds_in() {
    let atlas = Picture::from_fn([4, 4], |x, y| match (x, y) {
        (1..=2, 1..=2) => Picture::corners().at(x - 1, y - 1),
        _ => [255, 0, 255, 255],
    });
    let read = |head: &str, uv: &str| {
        let body = fragment(&format!("COLOR = texture(TEXTURE, {uv});"));
        let shot = four(&format!("{head}\n{body}"), [2, 2]);
        let texture = atlas.texture(&shot.context, Filter::Nearest);
        let frame = texture.region(1, 1, 2, 2).unwrap();
        shot.sprites(&texture, &[shot.centered(frame)]).pixels
    };
    let right = "UV + vec2(0.5, 0.0)";
    assert_eq!(read("", right), [GREEN, GREEN, WHITE, WHITE]);
    assert_eq!(
        read("// @channel0 repeat", right),
        [GREEN, RED, WHITE, BLUE]
    );
    assert_eq!(read("// @padding 0", right), [GREEN, CLEAR, WHITE, CLEAR]);
    // A border belongs to the texel that is right of it and below.
    assert_eq!(read("", "floor(UV * 2.0) / 2.0"), Picture::corners().pixels);
}

#[test]
fn varyings_are_interpolated_across_godots_two_triangles() {
    let text = "varying float product; varying flat vec2 first; varying float list[2];
        float second() { return list[1]; }
        void vertex() { product = UV.x * UV.y; first = UV; list[1] = 0.6; product *= second(); }
        void fragment() { COLOR = vec4(product, first, list[1]); }";
    // Without the helper, the corners are worked out in the vertex stage.
    for text in [text, &text.replace("*= second()", "*= list[1]")] {
        let picture = drawn(&four(text, [4, 4]), &white([4, 4]));
        // In each triangle, the product is the lesser of the two.
        assert_near(picture.at(3, 1), [57, 0, 0, 153]);
        assert_near(picture.at(0, 2), [19, 0, 0, 153]);
        assert_eq!(picture.differences(&four(text, [4, 4]).fullscreen(), 1), 0);
        let picture = drawn(&three(text, [4, 4]), &white([4, 4]));
        assert_near(picture.at(3, 1), [57, 255, 0, 153]);
        assert_near(picture.at(0, 2), [19, 255, 255, 153]);
    }
}

#[test]
fn vertex_moves_the_corners_from_the_pivot() {
    let corners = Picture::corners();
    let plain = |size: f32, position: [f32; 2]| {
        let place = |mut sprite: Sprite| {
            sprite.position = position;
            sprite.with_scale(size)
        };
        four("", [12, 12]).sprite(&corners, Filter::Nearest, place)
    };
    let moved = |text: &str| {
        four(text, [12, 12]).sprite(&corners, Filter::Nearest, |it| it.with_scale(2.0))
    };
    let check = |mode: &str, body: &str, expected: Picture| {
        let text = format!("render_mode {mode}; void vertex() {{ {body} }}");
        assert_eq!(moved(&text), expected, "{text}");
    };
    let shift = "VERTEX += vec2(3.0, 2.0);";
    check("unshaded", "VERTEX *= 2.0;", plain(4.0, [6.0, 6.0]));
    check("unshaded", shift, plain(2.0, [12.0, 10.0]));
    check("world_vertex_coords", shift, plain(2.0, [9.0, 8.0]));
    check("skip_vertex_transform", shift, plain(1.0, [3.0, 2.0]));
    let by_hand = "VERTEX = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;";
    check("skip_vertex_transform", by_hand, plain(2.0, [6.0, 6.0]));
    let upside_down = moved("void vertex() { UV.y = 1.0 - UV.y; }");
    assert_eq!([upside_down.at(4, 4), upside_down.at(7, 7)], [BLUE, GREEN]);
}

#[test]
fn the_matrices_lead_to_the_pixel_that_is_drawn() {
    let text = "varying vec2 pixel; varying vec2 clip;
        void vertex() {
            vec4 at = CANVAS_MATRIX * MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0);
            pixel = at.xy;
            clip = (SCREEN_MATRIX * at).xy;
        }
        void fragment() {
            bool agree = distance(pixel, FRAGCOORD.xy) + distance(VERTEX, FRAGCOORD.xy) < 0.2
                && distance(clip * 0.5 + 0.5, SCREEN_UV) < 0.02;
            COLOR = vec4(float(!agree), float(agree), 0.0, 1.0);
        }";
    let turned = Camera::View {
        center: [10.0, 9.0],
        zoom: 1.5,
        rotation: 0.3,
    };
    let upward = [
        [0.125, 0.0, 0.0, 0.0],
        [0.0, 0.1875, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [-1.3, -1.6, 0.0, 1.0],
    ];
    for camera in [turned, Camera::Matrix(upward, YAxis::Up)] {
        let mut shot = four(text, [24, 16]);
        shot.frame.camera = camera;
        let place = |it: Sprite| {
            it.with_rotation(0.6)
                .with_scale(1.5)
                .with_pivot([0.25, 0.75])
        };
        let picture = shot.sprite(&white([4, 6]), Filter::Linear, place);
        assert!(picture.pixels.iter().filter(|&&it| it == GREEN).count() > 40);
        assert!(!picture.pixels.contains(&RED));
        assert!(shot.fullscreen().pixels.iter().all(|&it| it == GREEN));
    }
}

#[test]
fn a_sampler_has_its_hints_colour_until_it_is_set() {
    let shot = |hint: &str| {
        let body = fragment("COLOR = texture(image, UV);");
        four(&format!("uniform sampler2D image {hint}; {body}"), [2, 2])
    };
    for (hint, color) in [
        ("", WHITE),
        (": hint_default_black", [0, 0, 0, 255]),
        (": hint_default_transparent", CLEAR),
        (": hint_normal", [128, 128, 255, 255]),
    ] {
        assert_eq!(shot(hint).fullscreen().at(0, 0), color);
        assert_eq!(drawn(&shot(hint), &Picture::corners()).at(0, 0), color);
    }
    let set = shot(": filter_nearest").with(4, &Picture::corners(), Filter::Linear);
    assert_eq!(set.fullscreen(), Picture::corners());
    let normal = four(&fragment("COLOR = vec4(NORMAL * 0.5 + 0.5, 1.0);"), [1, 1]);
    assert_near(normal.fullscreen().at(0, 0), [128, 128, 255, 255]);
}

#[test]
fn any_index_picks_a_sampler() {
    let text = "uniform sampler2D layers[3] : hint_default_black;
        void read(sampler2D image, out float red) { red = texture(image, vec2(0.0)).r; }
        void fragment() {
            uint column = uint(FRAGCOORD.x);
            COLOR = texture(layers[int(column)], UV);
            read(layers[column ^ 1u], COLOR.b);
        }";
    let shot = four(text, [2, 1]).with(5, &white([1, 1]), Filter::Nearest);
    assert_eq!(shot.fullscreen().pixels, [BLUE, [255, 255, 0, 255]]);
}

#[test]
fn the_screen_texture_is_the_backdrop_or_full_screen_the_stage_before() {
    let body = fragment("COLOR = texture(SCREEN_TEXTURE, SCREEN_UV).bgra;");
    let declared = format!("uniform sampler2D SCREEN_TEXTURE : hint_screen_texture; {body}");
    let swapped = [BLUE, GREEN, RED, WHITE];
    for shot in [four(&declared, [2, 2]), three(&body, [2, 2])] {
        let slot = shot.compiled.effect.backdrop_slot().unwrap();
        let shot = shot.with(0, &Picture::corners(), Filter::Nearest);
        assert_eq!(shot.fullscreen().pixels, swapped);
        let shot = shot.with(slot, &Picture::corners(), Filter::Nearest);
        assert_eq!(drawn(&shot, &white([2, 2])).pixels, swapped);
    }
    // Full screen, `COLOR` starts white, as on the `ColorRect` that such a shader is written for.
    let product = four(&declared.replace("COLOR =", "COLOR *="), [2, 2]);
    let slot = product.compiled.effect.backdrop_slot().unwrap();
    let product = product.with(0, &Picture::corners(), Filter::Nearest);
    assert_eq!(product.fullscreen().pixels, swapped);
    let product = product.with(slot, &white([2, 2]), Filter::Nearest);
    assert_eq!(drawn(&product, &Picture::corners()), Picture::corners());
    let twice = compiled(&[source("first", &declared), source("second", &body)]);
    let twice = Shot::new(twice, [2, 2]).with(0, &Picture::corners(), Filter::Nearest);
    assert_eq!(twice.fullscreen(), Picture::corners());
}

#[test]
fn a_level_of_the_screen_is_a_blur_that_doubles_with_each() {
    let step = Picture::from_fn([64, 8], |x, _| [if x < 32 { 0 } else { 255 }, 0, 0, 255]);
    let blurred = |filter: &str, level: &str| {
        let text = format!(
            "uniform sampler2D screen : hint_screen_texture, {filter}; uniform float level;
            vec4 read(sampler2D image, vec2 uv) {{ return textureLod(image, uv, level); }}
            void fragment() {{ COLOR = read(screen, SCREEN_UV); }}"
        );
        let shot = four(&text, step.size).with(0, &step, Filter::Linear);
        shot.set("level", level).fullscreen()
    };
    assert_eq!(blurred("filter_linear_mipmap", "0"), step);
    assert_eq!(blurred("filter_linear", "3"), step);
    // One standard deviation from the step, a Gaussian has come 84% of the way.
    for (level, deviation) in [("2", 4), ("3", 8)] {
        let red = blurred("filter_linear_mipmap", level).at(32 + deviation, 4)[0];
        assert!((205..=230).contains(&red), "{red} at level {level}");
    }
}

#[test]
fn a_render_mode_is_the_blend_until_the_program_sets_one() {
    let picture = Picture::from_fn([2, 1], |x, _| [102, 51, 0, [128, 0][x as usize]]);
    let shot = |mode: &str| four(&format!("render_mode blend_{mode};"), picture.size);
    let grey = [102, 102, 102, 255];
    for (mode, half, clear) in [
        ("mix", [102, 76, 51, 255], grey),
        ("add", [153, 128, 102, 255], grey),
        ("sub", [51, 76, 102, 255], grey),
        ("mul", [41, 20, 0, 255], [41, 20, 0, 255]),
        ("premul_alpha", [153, 102, 51, 255], [204, 153, 102, 255]),
        ("disabled", [102, 51, 0, 128], [102, 51, 0, 0]),
    ] {
        let drawn = with_own_blend(&[shot(mode)], &picture, None);
        assert_near(drawn.at(0, 0), half);
        assert_near(drawn.at(1, 0), clear);
    }
    let [mixed, added] = ["mix", "add"].map(|mode| with_own_blend(&[shot(mode)], &picture, None));
    let reloaded = [shot("mix"), shot("add")];
    assert_eq!(with_own_blend(&reloaded, &picture, None), added);
    assert_eq!(
        with_own_blend(&reloaded, &picture, Some(Blend::Alpha)),
        mixed
    );
    let disabled = three("render_mode blend_disabled;", picture.size);
    assert_eq!(with_own_blend(&[disabled], &picture, None), mixed);
}

#[test]
fn stacks_and_enums_mix_languages() {
    let wizard = Picture::wizard();
    let size = wizard.size.map(|side| side + 8);
    let file = |name: &str| ShaderSource::file(name);
    let godot = |name: &str| file(&format!("tests/shaders/godot/{name}.gdshader"));
    let picture = |stages: &[ShaderSource]| drawn(&Shot::new(compiled(stages), size), &wizard);
    let expected = picture(&[godot("outline"), godot("flash"), godot("outline")]);
    for stack in [
        [godot("outline"), file("flash"), godot("outline")],
        [file("outline"), godot("flash"), godot("outline")],
    ] {
        assert_eq!(picture(&stack).differences(&expected, 2), 0);
        let variants = [
            ShaderSource::variant("still", [source("a", "void vertex() { VERTEX *= 0.0; }")]),
            ShaderSource::variant("mixed", stack),
        ];
        let shot = Shot::new(compiled(&variants), size);
        assert!(drawn(&shot, &wizard).pixels.iter().all(|&it| it == CLEAR));
        let shot = shot.set("variant", "mixed");
        assert_eq!(drawn(&shot, &wizard).differences(&expected, 2), 0);
    }
}

#[test]
fn the_stage_before_goes_on_past_its_padding() {
    let frame = ShaderSource::text(
        "frame",
        shader("// @padding 1\nO = vec4(U / 4.0 + 0.25, 0.0, 1.0);"),
    );
    let far = source(
        "far",
        &fragment("COLOR = texture(TEXTURE, UV + vec2(9.0, 0.0));"),
    );
    for optimize in [true, false] {
        let options = Options {
            optimize,
            ..Options::default()
        };
        let stack = compile(&[frame.clone(), far.clone()], &options).unwrap();
        let picture = drawn(&Shot::new(stack, [4, 4]), &white([2, 2]));
        assert_near(picture.at(0, 0), [255, 223, 0, 255]);
        assert_near(picture.at(2, 3), [255, 32, 0, 255]);
    }
}

#[test]
fn godots_own_functions_and_rules_hold() {
    let head = "uniform uint zero; uniform float distance = 2.0; uniform sampler2D image;
        int pick(int which,) {
            switch (which) {
                case 0: int value = 3; return value;
                default: int value = 4; return value;
            }
        }";
    let first = "uint u; uint v; int i; int j; uint big = 0xfffffffeu + zero; int n = int(zero);
        float x = float(n);";
    let conditions = [
        "abs(TAU - 2.0 * PI) + abs(log(E) - 1.0) < 1e-5",
        "pick(n) + pick(n + 1) == 7 && 010 == 10 && distance(x, distance) == 2.0",
        "findMSB(zero) == -1 && findMSB(big) == 31 && findMSB(n + 5) == 2 && findMSB(n - 5) == 2",
        "findMSB(ivec2(n - 1, n)) == ivec2(-1)",
        "uaddCarry(big, 3u, u) == 1u && u == 1u && uaddCarry(big, 1u, v) > 0u && v == 0u",
        "usubBorrow(zero, 2u, u) == big && u == 1u && usubBorrow(big, 2u, v) > 0u && v == 0u",
        "(umulExtended(big, big, u, v), u == 0xfffffffcu && v == 4u)",
        "(imulExtended(n - 65536, 196608, i, j), i == -3 && j == 0)",
        "frexp(x - 12.0, i) == -0.75 && i == 4 && frexp(x, j) == 0.0 && j == 0",
        "packSnorm4x8(vec4(x - 1.0, 1.0, 0.0, 0.25)) == 0x20007f81u",
        "distance(unpackSnorm4x8(0x00807f81u + zero), vec4(-1, 1, -1, 0)) < 1e-6",
        "textureGather(image, vec2(0.5)) == vec4(0, 1, 0, 1)",
        "textureGather(image, vec2(0.5), 2) == vec4(1, 1, 0, 0)",
        "abs(textureQueryLod(image, FRAGCOORD.xy * 4.0).y - 3.0) < 0.01",
        "abs(fwidthFine(FRAGCOORD.x) - dFdyCoarse(FRAGCOORD.y)) < 0.01",
        "sdf_to_screen_uv(screen_uv_to_sdf(vec2(0.5))) == vec2(0.5) && texture_sdf(UV) > 999.0",
        "REGION_RECT == vec4(0, 0, 1, 1) && SPECULAR_SHININESS == vec4(1) && !AT_LIGHT_PASS",
    ];
    let tests = conditions.iter().enumerate().map(|(index, condition)| {
        format!("holds = {condition}; if (int(FRAGCOORD.x) == {index}) COLOR.g = float(holds);")
    });
    let tests: String = tests.collect();
    let body = format!("{first} bool holds; COLOR = vec4(0, 0, 0, 1); {tests}");
    let shot = four(&format!("{head} {}", fragment(&body)), [32, 2]);
    let picture = shot
        .with(5, &Picture::corners(), Filter::Linear)
        .fullscreen();
    for (condition, x) in conditions.iter().zip(0..) {
        assert_eq!(picture.at(x, 0), GREEN, "{condition}");
    }
}
