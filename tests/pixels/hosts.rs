//! Shaders written for other hosts draw as they do there.

use crate::rig::*;
use serde_json::json;
use spritefx::describe::Dimension;
use spritefx::{Filter, Texture};

fn solid(size: [u32; 2], color: [u8; 4]) -> Picture {
    Picture::from_fn(size, |_, _| color)
}

/// A plain shader that draws one expression.
fn plain(declarations: &str, color: &str) -> String {
    format!("{declarations}\nvoid main() {{ gl_FragColor = {color}; }}")
}

fn param_names(text: &str) -> Vec<String> {
    let effect = effect(&[text]).effect;
    effect.params.iter().map(|param| param.path()).collect()
}

#[test]
fn a_resolution_named_after_a_sampler_is_its_size() {
    for declarations in [
        "uniform vec2 u_tex0Resolution, u_tex1Resolution; uniform sampler2D u_tex1, u_tex0;
         vec4 sizes = vec4(u_tex0Resolution, u_tex1Resolution);",
        "uniform vec2 u_tex0Resolution, u_tex1Resolution;
         vec4 sizes = vec4(u_tex0Resolution, u_tex1Resolution);",
        "uniform sampler2D art, mask; uniform highp vec2 artResolution, maskResolution;
         float textureSize, image, resolution;
         vec4 sizes = vec4(artResolution, maskResolution);",
    ] {
        let text = plain(declarations, "sizes / 255.0");
        let art = solid([3, 5], RED);
        let shot = Shot::of(&text, [3, 5]).with(1, &solid([7, 9], RED), Filter::Nearest);
        let sprite = shot.sprite(&art, Filter::Nearest, |sprite| sprite);
        assert_eq!(sprite.at(1, 1), [3, 5, 7, 9], "{text}");
        let shot = shot.with(0, &solid([20, 10], RED), Filter::Nearest);
        assert_eq!(shot.fullscreen().at(1, 1), [20, 10, 7, 9], "{text}");
        assert!(param_names(&text).is_empty(), "{text}");
    }
}

#[test]
fn an_annotation_or_another_type_makes_a_hosts_name_a_parameter() {
    let text = plain(
        "uniform vec2 u_tex0Resolution; // @param = 1\nuniform float surfaceSize; \
         uniform int frame;",
        "vec4(u_tex0Resolution, surfaceSize, frame)",
    );
    assert_eq!(
        param_names(&text),
        ["tex0_resolution", "surface_size", "frame"]
    );
}

#[test]
fn numbered_samplers_take_their_own_channels() {
    for (samplers, read, expected) in [
        ("u_tex1", "u_tex1", GREEN),
        ("mask, texture1, texture0", "texture0", RED),
        ("mask, texture1, texture0", "texture1", GREEN),
        ("mask, texture1, texture0", "mask", BLUE),
        ("texture1, texture2", "texture1", RED),
    ] {
        let declarations = format!("uniform sampler2D {samplers};");
        let text = plain(&declarations, &format!("texture2D({read}, vec2(0.5))"));
        let mut shot = Shot::of(&text, [1, 1]);
        for (channel, color) in (0..).zip([RED, GREEN, BLUE]) {
            shot = shot.with(channel, &solid([1, 1], color), Filter::Nearest);
        }
        assert_eq!(shot.fullscreen().at(0, 0), expected, "{text}");
    }
}

#[test]
fn raylibs_tint_starts_white_and_its_matrices_draw_flat() {
    let text = "#version 330
        in vec2 fragTexCoord; in vec4 fragColor; out vec4 shown;
        uniform sampler2D texture0; uniform vec4 colDiffuse; uniform mat4 matModel, matView;
        void main() {
            shown = matView * matModel * texture(texture0, fragTexCoord) * colDiffuse * fragColor;
        }";
    let shot = Shot::of(text, [2, 2]).with(0, &Picture::corners(), Filter::Nearest);
    assert_eq!(shot.fullscreen(), Picture::corners());
    assert!(shot.compiled.effect.params[0].color);
    assert_eq!(
        shot.set("col_diffuse", "#00ff00").fullscreen().at(1, 1),
        GREEN
    );
}

#[test]
fn raylib_counts_pixels_from_the_top_left() {
    let text = plain(
        "varying vec2 fragTexCoord; uniform vec2 mouse; uniform mat4 mvp;",
        "vec4(mouse / 255.0, (mvp * vec4(2, 1, 0, 1)).xy * 0.5 + 0.5)",
    );
    let mut shot = Shot::of(&text, [10, 5]);
    shot.frame.mouse.press([7.0, 4.0]);
    assert_eq!(shot.fullscreen().at(0, 0), [7, 4, 51, 204]);
}

#[test]
fn glslviewers_flat_canvas_has_its_own_inputs() {
    let text = plain(
        "uniform float u_pixelDensity, u_tex0Time; uniform mat3 u_view2d;
         varying vec4 v_position; varying vec3 v_normal;",
        "vec4(u_view2d * vec3(v_position.x, u_tex0Time, v_normal.z), u_pixelDensity)",
    );
    assert_near(
        Shot::of(&text, [2, 1]).fullscreen().at(1, 0),
        [128, 179, 255, 255],
    );
}

#[test]
fn the_sandboxs_surface_is_centred_and_one_unit_high() {
    let text = plain(
        "varying vec2 surfacePosition; uniform vec2 surfaceSize;",
        "vec4(surfacePosition * 0.4 + 0.5, surfaceSize / 5.0)",
    );
    let picture = Shot::of(&text, [4, 2]).fullscreen();
    assert_near(picture.at(0, 0), [51, 153, 102, 51]);
    assert_near(picture.at(3, 1), [204, 102, 102, 51]);
}

#[test]
fn the_sandboxs_mouse_starts_in_the_middle() {
    let text = plain(
        "uniform vec2 mouse, resolution; uniform int frame;",
        "vec4(mouse, float(frame) / 255.0, 1.0)",
    );
    let mut shot = Shot::of(&text, [10, 5]);
    assert_near(shot.fullscreen().at(0, 0), [128, 128, 42, 255]);
    shot.frame.mouse.press([2.0, 1.0]);
    shot.frame.index = 9;
    assert_eq!(shot.fullscreen().at(0, 0), [51, 204, 9, 255]);
}

#[test]
fn the_sandboxs_backbuffer_is_the_last_frame_in_eight_bits() {
    let trail = |name: &str, annotation: &str| {
        plain(
            &format!(
                "uniform float time; uniform vec2 resolution;
                      uniform sampler2D {name}; {annotation}"
            ),
            &format!(
                "texture2D({name}, gl_FragCoord.xy / resolution)
                      + vec4(0.2, 0.001, 0.2 * floor(gl_FragCoord.y), 1.0)"
            ),
        )
    };
    for name in ["backbuffer", "backBuffer", "u_backbuffer", "bb"] {
        let picture = Shot::of(&trail(name, ""), [1, 2]).run(3);
        assert_eq!(
            picture.pixels,
            [[153, 0, 153, 255], [153, 0, 0, 255]],
            "{name}"
        );
    }
    for text in [
        trail("backbuffer", "// @input channel0"),
        trail("picture", ""),
        plain("uniform sampler2D backbuffer;", "vec4(1.0)"),
        plain("uniform sampler2D back;", "texture2D(back, vec2(0.5))"),
    ] {
        assert!(effect(&[&text]).effect.buffers.is_empty(), "{text}");
    }
}

#[test]
fn glslviewers_buffers_run_in_order_and_last() {
    let text = "uniform vec2 u_resolution, u_buffer1Resolution;
        uniform sampler2D u_buffer0; // 0.5
        uniform sampler2D u_buffer1; // 7x3
        uniform sampler2D u_doubleBuffer0, picture;
        vec4 middle(sampler2D image) { return texture2D(image, vec2(0.5)); }
        void main() {
        #if defined( DOUBLE_BUFFER_0 )
            gl_FragColor = middle(u_doubleBuffer0) + middle(u_buffer1);
        #elif defined(BUFFER_1)
            gl_FragColor = middle(u_buffer0) + vec4(0.0, u_resolution.y, 0.0, 0.0);
        #elif defined BUFFER_0
            gl_FragColor = vec4(u_resolution.x, 0.0, 0.0, 0.0);
        #else
            vec2 total = middle(u_doubleBuffer0).xy;
            gl_FragColor = vec4(vec3(total, u_buffer1Resolution.x) / 255.0, middle(picture).r);
        #endif
        }";
    let shot = Shot::of(text, [10, 4]).with(0, &solid([1, 1], RED), Filter::Nearest);
    assert_eq!(shot.run(3).at(0, 0), [15, 9, 7, 255]);
}

#[test]
fn glslviewers_postprocessing_reads_the_scene() {
    let text = "uniform sampler2D u_scene;
        void main() {
        #ifndef POSTPROCESSING
            gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0);
        #else
            gl_FragColor = texture2D(u_scene, vec2(0.5)).grba;
        #endif
        }";
    assert_eq!(Shot::of(text, [1, 1]).fullscreen().at(0, 0), GREEN);
    let own_switch = text.replace("POSTPROCESSING", "BUFFER_0");
    assert_eq!(effect(&[&own_switch]).effect.passes.len(), 1);
}

#[test]
fn old_versions_may_use_later_keywords_as_names() {
    let names = "smooth flat centroid layout switch case default uint uvec3 mat2x2 sampler3D \
                 usampler2D sampler2DArray";
    // Each makes `one_NAME()` give 1.
    let uses = [
        "float NAME(float x) { return x; } float one_NAME() { NAME(0.0); return NAME(1.0); }",
        "float one_NAME() { float NAME; NAME = 0.5; NAME *= 2.0; return true ? NAME : 0.0; }",
        "float f_NAME(in float NAME) { return NAME; } float one_NAME() { return f_NAME(1.0); }",
        "struct S_NAME { float NAME; }; float one_NAME() { return S_NAME(1.0).NAME; }",
        "struct NAME { float x; }; float one_NAME() { NAME s = NAME(1.0); return s.x; }",
        "float NAME[2]; float one_NAME() { NAME[1] = 1.0; return NAME[1]; }",
        "uniform float NAME; // @param = 1\nfloat one_NAME() { return NAME; }",
    ];
    let for_each_name = |pattern: &str, separator: &str| {
        let copies: Vec<_> = names
            .split(' ')
            .map(|name| pattern.replace("NAME", name))
            .collect();
        copies.join(separator)
    };
    let color = format!(
        "vec4(0.0, {}, 0.0, 1.0)",
        for_each_name("one_NAME()", " * ")
    );
    for declarations in uses {
        let text = plain(&for_each_name(declarations, "\n"), &color);
        assert_eq!(
            Shot::of(&text, [1, 1]).fullscreen().at(0, 0),
            GREEN,
            "{text}"
        );
    }
    let isf = r#"/*{ "INPUTS": [{ "NAME": "smooth", "TYPE": "float", "DEFAULT": 1 }] }*/"#;
    let text = plain(isf, "vec4(0.0, smooth, 0.0, 1.0)");
    assert_eq!(Shot::of(&text, [1, 1]).fullscreen().at(0, 0), GREEN);
}

#[test]
fn later_keywords_keep_their_meaning_in_the_lenient_language() {
    let text = "#version 330
        smooth centroid in vec2 uv; layout(location = 0) out vec4 color;
        void main() {
            uint count = uint(uv.x * 2.0);
            switch (count) { case (1u): color = vec4(0, 1, 0, 1); break; default: discard; }
        }";
    assert_eq!(Shot::of(text, [1, 1]).fullscreen().at(0, 0), GREEN);
}

#[test]
fn isfs_pass_index_may_index_an_array() {
    let text = r#"/*{ "PASSES": [{ "TARGET": "a" }, { "TARGET": "b" }, {}] }*/
        void main() {
            vec2 weights = vec2(0.4, 0.5);
            if (PASSINDEX == 0) gl_FragColor = vec4(1.0);
            else if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(a) * weights[PASSINDEX - 1];
            else gl_FragColor = IMG_THIS_PIXEL(b) * weights[PASSINDEX - 1];
            if (PASSINDEX < 2) gl_FragColor.a = weights[PASSINDEX];
        }"#;
    assert_near(
        Shot::of(text, [1, 1]).fullscreen().at(0, 0),
        [51, 51, 51, 64],
    );
}

#[test]
fn every_isf_image_has_a_rectangle_and_a_size() {
    let header = r#"/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }],
        "IMPORTED": { "art": { "PATH": "art.png" }, "unread": { "PATH": "unread.png" } },
        "PASSES": [{ "TARGET": "a", "WIDTH": 6 }, {}] }*/"#;
    let color = "vec4(_a_imgRect.z, _art_imgSize.y, _inputImage_imgRect.w, _a_flip) / 255.0";
    let shot = Shot::of(&plain(header, color), [1, 1])
        .with(0, &solid([1, 3], RED), Filter::Nearest)
        .with(4, &solid([1, 9], RED), Filter::Nearest);
    assert_eq!(shot.fullscreen().at(0, 0), [6, 9, 3, 0]);
}

#[test]
fn isf_sizes_are_a_calculators_formulas() {
    for (formula, expected) in [
        ("abs($WIDTH - $WIDTH % 2)", 100),
        ("abs(-7 % 4) + mod($WIDTH, 10)", 4),
        ("2 * 2 ^ 3 ^ 0 + -2 ** 2 + 9", 9),
        ("floor($HEIGHT * 0.02)", 1),
        ("2 ^ ceil(log2($WIDTH))", 128),
        ("round(log10(1000) + log($WIDTH))", 8),
        ("round(100 * sin(1) + 10 * cos(1) + tan(1))", 91),
        (
            "min($WIDTH, $HEIGHT, 30) + max(1, 2, 3) + avg(2, 4) + sum(1, 1)",
            38,
        ),
        ("clamp($WIDTH, 1, 64) + clamp(1, $WIDTH, 8)", 72),
        (
            "10 + trunc(-2.5) + trunc(1.5) + sign(-3) + frac(2.25) * 4",
            9,
        ),
        (
            "$WIDTH > $HEIGHT && $scale != 0 ? $HEIGHT / $scale : 0 / 0",
            25,
        ),
        (
            "if($WIDTH <= 100 || $HEIGHT == 1, 1 / 0, 3) + ($WIDTH >= 101)",
            4,
        ),
        ("round(hypot(3, 4) + sqrt(16) + exp(1)) + ceil(pi)", 16),
    ] {
        let header = json!({
            "INPUTS": [{ "NAME": "scale", "TYPE": "float", "DEFAULT": 2 }],
            "PASSES": [{ "TARGET": "a", "WIDTH": formula, "HEIGHT": "$HEIGHT * 0.04" }, {}],
        });
        let text = plain(
            &format!("/*{header}*/"),
            "vec4(IMG_SIZE(a) / 255.0, 0.0, 1.0)",
        );
        let picture = Shot::of(&text, [101, 50]).fullscreen();
        assert_eq!(picture.at(0, 0), [expected, 2, 0, 255], "{formula}");
    }
}

#[test]
fn isfs_time_delta_is_zero_in_the_first_frame() {
    let text = plain(r#"/*{ "ISFVSN": "2" }*/"#, "vec4(TIMEDELTA * 60.0)");
    let mut shot = Shot::of(&text, [1, 1]);
    shot.frame.index = 0;
    assert_eq!(shot.run(1).at(0, 0), CLEAR);
    assert_eq!(shot.run(2).at(0, 0), WHITE);
}

#[test]
fn an_isf_float_with_no_default_starts_in_the_middle() {
    let header = r#"/*{ "INPUTS": [{ "NAME": "a", "TYPE": "float" },
        { "NAME": "b", "TYPE": "float", "MIN": 2, "MAX": 6 },
        { "NAME": "c", "TYPE": "float", "DEFAULT": 3 }] }*/"#;
    let effect = effect(&[&plain(header, "vec4(a, b, c, 1.0)")]).effect;
    let found: Vec<_> = effect
        .params
        .iter()
        .map(|param| (param.range, param.default_numbers()[0]))
        .collect();
    assert_eq!(
        found,
        [
            (Some((0.0, 1.0)), 0.5),
            (Some((2.0, 6.0)), 4.0),
            (None, 3.0)
        ]
    );
}

/// A Shadertoy export whose image has these kinds of input, on the channels in order.
fn export(kinds: &[&str], vflip: &str, body: &str) -> String {
    let input = |(channel, kind)| {
        let sampler = json!({ "filter": "nearest", "wrap": "clamp", "vflip": vflip });
        json!({ "id": channel, "channel": channel, "ctype": kind, "sampler": sampler })
    };
    let inputs: Vec<_> = kinds.iter().enumerate().map(input).collect();
    json!({ "renderpass": [{ "type": "image", "code": shader(body), "inputs": inputs }] })
        .to_string()
}

#[test]
fn shadertoy_does_not_flip_sound_or_keys() {
    for (kind, unflipped) in [
        ("music", BLUE),
        ("musicstream", BLUE),
        ("mic", BLUE),
        ("keyboard", BLUE),
        ("video", RED),
    ] {
        for (vflip, expected) in [("true", BLUE), ("false", unflipped)] {
            let text = export(&[kind], vflip, "O = texture(iChannel0, vec2(0.25));");
            let shot = Shot::of(&text, [1, 1]).with(0, &Picture::corners(), Filter::Nearest);
            assert_eq!(shot.fullscreen().at(0, 0), expected, "{kind} {vflip}");
        }
    }
}

#[test]
fn shadertoy_flips_a_cube_map_in_y() {
    // Each face is 2 by 2. Red gives the face, and green the row.
    let faces = Picture::from_fn([2, 12], |_, y| [y as u8 / 2, y as u8 % 2, 0, 255]);
    let code = "vec4 look(samplerCube sky, vec3 at) { return texture(sky, at); }
        O = vec4(look(iChannel0, vec3(0.5, 1, 0.5)).rg, \
                 textureLod(iChannel0, vec3(1, 0.5, 0.5), 0.).rg);";
    for (vflip, expected) in [("false", [2, 1, 0, 0]), ("true", [3, 0, 0, 1])] {
        let mut shot = Shot::of(&export(&["cubemap"], vflip, code), [1, 1]);
        let rgba = faces.pixels.as_flattened();
        let cube = Texture::from_layers(
            &shot.context,
            Dimension::Cube,
            [2, 2, 6],
            rgba,
            Filter::Nearest,
        );
        shot.textures.push((0, cube.unwrap()));
        assert_eq!(shot.fullscreen().at(0, 0), expected, "{vflip}");
    }
}

#[test]
fn channel_time_runs_for_media_that_plays() {
    let body = "for (int i = 0; i < 4; i++) O[i] = iChannelTime[i];";
    let text = export(&["texture", "video", "keyboard", "music"], "true", body);
    assert_near(
        Shot::of(&text, [1, 1]).fullscreen().at(0, 0),
        [0, 179, 0, 179],
    );
}

#[test]
fn slots_for_keys_and_sound_are_not_images() {
    let images = |stages: &[&str]| {
        let effect = effect(stages).effect;
        effect
            .textures
            .iter()
            .map(|slot| slot.is_image)
            .collect::<Vec<_>>()
    };
    let toy = export(&["keyboard", "video", "mic"], "true", COPY);
    assert_eq!(images(&[&toy]), [false, true, false, true]);
    assert_eq!(images(&[COPY, &toy]), [true, true, false, true]);
    let header = r#"/*{ "INPUTS": [{ "NAME": "wave", "TYPE": "audio" },
        { "NAME": "inputImage", "TYPE": "image" }, { "NAME": "bins", "TYPE": "audioFFT" }] }*/"#;
    assert_eq!(
        images(&[&plain(header, "vec4(1.0)")]),
        [true, false, false, true]
    );
}
