//! Buffers: their order, feedback, direction and precision.

use crate::rig::*;
use serde_json::{Value, json};
use spritefx::compiler::Options;
use spritefx::describe::Dimension;
use spritefx::headless::Canvas;
use spritefx::{Dynamic, Error, Filter, Frame, FullscreenPass, Texture, TextureOptions, Values};

fn input(channel: u32, kind: &str, id: u32, sampler: [&str; 3]) -> Value {
    let sampler = json!({ "filter": sampler[0], "wrap": sampler[1], "vflip": sampler[2] });
    json!({ "channel": channel, "ctype": kind, "id": id, "sampler": sampler })
}

fn buffer(channel: u32, letter: char) -> Value {
    input(
        channel,
        "buffer",
        257 + (letter as u32 - 'A' as u32),
        ["linear", "clamp", "true"],
    )
}

/// A pass of the API's export: `A` to `D`, or `I` for the image.
fn pass(letter: char, body: &str, inputs: &[Value]) -> Value {
    let (kind, name, id) = if letter == 'I' {
        ("image", "Image".into(), 37)
    } else {
        (
            "buffer",
            format!("Buffer {letter}"),
            257 + (letter as u32 - 'A' as u32),
        )
    };
    json!({
        "type": kind, "name": name, "code": shader(body),
        "inputs": inputs, "outputs": [{ "id": id, "channel": 0 }],
    })
}

fn export(passes: &[Value]) -> String {
    json!({ "Shader": { "renderpass": passes } }).to_string()
}

/// A counts frames and reads B's last value; B reads A's new one.
fn counters() -> String {
    export(&[
        pass(
            'I',
            "O = vec4(texture(iChannel0, U).xy, texture(iChannel1, U).x, 255) / 255.;",
            &[buffer(0, 'A'), buffer(1, 'B')],
        ),
        pass(
            'B',
            "O = vec4(texture(iChannel2, U).x * TEN);",
            &[buffer(2, 'A')],
        ),
        json!({
            "type": "common", "name": "Common", "code": "#define TEN 10.",
            "inputs": [], "outputs": [],
        }),
        pass(
            'A',
            "O = vec4(texture(iChannel0, U).x + 1., texture(iChannel1, U).x, 0, 0);",
            &[buffer(0, 'A'), buffer(1, 'B')],
        ),
    ])
}

#[test]
fn buffers_start_at_zero_run_in_order_and_read_the_last_completed_write() {
    let site = counters()
        .replace("\"ctype\"", "\"type\"")
        .replace("257", "\"4dXGR8\"")
        .replace("258", "\"XsXGR8\"")
        .replace("{\"Shader\":", "[");
    for text in [counters(), format!("{}]", &site[..site.len() - 1])] {
        let shot = Shot::of(&text, [1, 1]);
        assert_eq!(
            [1, 2, 5].map(|frames| shot.run(frames).at(0, 0)),
            [[1, 0, 10, 255], [2, 10, 20, 255], [5, 40, 50, 255]]
        );
    }
}

#[test]
fn a_buffer_keeps_y_pointing_up_and_holds_32_bit_floats() {
    let rising = pass(
        'A',
        "O = iFrame == 0 ? vec4(U.y < 1. ? -16777215. : 0.) \
         : texelFetch(iChannel0, ivec2(U) - ivec2(0, 1), 0);",
        &[buffer(0, 'A')],
    );
    let shot = Shot::of(
        &export(&[
            rising,
            pass(
                'I',
                "O = vec4(texture(iChannel0, U / iResolution.xy).a == -16777215.);",
                &[buffer(0, 'A')],
            ),
        ]),
        [1, 4],
    );
    assert_eq!(shot.run(1).pixels, [CLEAR, CLEAR, CLEAR, WHITE]);
    assert_eq!(shot.run(3).pixels, [CLEAR, WHITE, CLEAR, CLEAR]);
}

#[test]
fn filter_and_wrap_hold_even_where_floats_cannot_be_filtered() {
    for gpu in [&*GPU, &*WEBGL2] {
        for (filter, wrap, read, expected) in [
            ("nearest", "clamp", "texture(iChannel0, vec2(.3, 0))", 51),
            ("linear", "clamp", "texture(iChannel0, vec2(.25, 0))", 26),
            ("linear", "clamp", "texture(iChannel0, vec2(1.125, 0))", 153),
            ("linear", "repeat", "texture(iChannel0, vec2(1, 0))", 77),
            ("mipmap", "clamp", "textureLod(iChannel0, vec2(0), 2.)", 77),
            (
                "mipmap",
                "clamp",
                "texelFetch(iChannel0, ivec2(1, 0), 1)",
                128,
            ),
        ] {
            let passes = [
                pass('A', "O = vec4(floor(U.x) * .2);", &[]),
                pass(
                    'I',
                    &format!("O = {read};"),
                    &[input(0, "buffer", 257, [filter, wrap, "true"])],
                ),
            ];
            assert_near(
                Shot {
                    context: gpu.context(PLAIN),
                    ..Shot::of(&export(&passes), [4, 4])
                }
                .fullscreen()
                .at(0, 0),
                [expected; 4],
            );
        }
    }
}

#[test]
fn media_are_textures_that_the_user_binds_and_honour_the_flip() {
    for (kind, flip, top_left) in [
        ("texture", "true", RED),
        ("keyboard", "true", RED),
        ("video", "false", BLUE),
    ] {
        let text = export(&[pass(
            'I',
            "O = texture(iChannel2, U / iResolution.xy);",
            &[input(2, kind, 9, ["nearest", "clamp", flip])],
        )]);
        assert_eq!(
            Shot::of(&text, [4, 4])
                .with(2, &Picture::corners(), Filter::Linear)
                .fullscreen()
                .at(1, 1),
            top_left
        );
    }
}

#[test]
fn cube_maps_volumes_and_arrays_are_read() {
    let layers: Vec<u8> = (0..6).flat_map(|layer| [40 * layer, 0, 0, 255]).collect();
    let of_kind = |kind: &str, at: &str| {
        export(&[pass(
            'I',
            &format!("O = texture(iChannel1, vec3({at}));"),
            &[input(1, kind, 9, ["linear", "clamp", "false"])],
        )])
    };
    for (text, dimension, depth, red) in [
        (of_kind("cubemap", "0, -1, 0"), Dimension::Cube, 6, 120),
        (of_kind("volume", "0, 0, .5"), Dimension::D3, 6, 100),
        (
            shader("uniform sampler2DArray iChannel1;\nO = texture(iChannel1, vec3(0, 0, 1.7));"),
            Dimension::D2Array,
            5,
            80,
        ),
    ] {
        let mut shot = Shot::of(&text, [1, 1]);
        assert_eq!(shot.fullscreen().pixels, [CLEAR]);
        shot.textures.push((
            1,
            Texture::from_layers(
                &shot.context,
                dimension,
                [1, 1, depth],
                &layers[..depth as usize * 4],
                TextureOptions::default(),
            )
            .unwrap(),
        ));
        assert_near(shot.fullscreen().at(0, 0), [red, 0, 0, 255]);
    }
}

#[test]
fn files_that_name_each_other_restart_on_request_and_on_resize() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("common.glsl", "uniform float uStep; // @param = 2");
    write(
        "count.glsl",
        &shader("// @channel1 A nearest\nO = texture(iChannel1, U) + uStep;"),
    );
    write(
        "image.glsl",
        &shader(
            "// @common \"common.glsl\"\n// @buffer A \"count.glsl\"\n// @channel0 A\n\
             O = vec4(texture(iChannel0, U).x, iFrame, uStep, 0) / 255.;",
        ),
    );
    let effect = effect_with(
        &["image.glsl"],
        &Options {
            root: folder.path().into(),
            ..Options::default()
        },
    )
    .effect;
    assert_eq!(effect.params.len(), 1);

    let context = context();
    let mut frame = Frame::at([2, 2], 100.0);
    let canvas = Canvas::new(&context, [2, 2]).unwrap();
    let values = Values::new(&effect);
    let mut pass = FullscreenPass::from_effect(&context, effect);
    let mut step = |size: u32, restarts: bool| {
        let mut encoder = canvas.encoder();
        frame.advance(0.1);
        frame.size = [size; 2];
        if restarts {
            pass.restart(frame.time);
        }
        pass.prepare_values(&mut encoder, &frame, &values).unwrap();
        pass.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
        Picture::read(&canvas, encoder).at(0, 0)[..3].to_vec()
    };
    assert_eq!(
        [
            step(2, false),
            step(2, false),
            step(2, true),
            step(2, false),
            step(3, false)
        ],
        [[2, 0, 2], [4, 1, 2], [2, 0, 2], [4, 1, 2], [2, 0, 2]]
    );
}

/// A full-screen effect, drawn frame by frame.
struct Player {
    canvas: Canvas,
    frame: Frame,
    values: Values,
    pass: FullscreenPass<Dynamic>,
}

impl Player {
    fn new(text: &str, size: [u32; 2]) -> Self {
        let context = context();
        let effect = effect(&[text]).effect;
        Self {
            canvas: Canvas::new(&context, size).unwrap(),
            frame: Frame::new(size),
            values: Values::new(&effect),
            pass: FullscreenPass::from_effect(&context, effect),
        }
    }

    fn record(&mut self) -> Result<wgpu::CommandEncoder, Error> {
        let mut encoder = self.canvas.encoder();
        self.frame.advance(0.1);
        self.pass
            .prepare_values(&mut encoder, &self.frame, &self.values)?;
        self.pass
            .render(&mut self.canvas.begin(&mut encoder, wgpu::Color::BLACK));
        Ok(encoder)
    }

    /// The red of each pixel of the next frame.
    fn reds(&mut self) -> Vec<u8> {
        let encoder = self.record().unwrap();
        let pixels = Picture::read(&self.canvas, encoder).pixels;
        pixels.iter().map(|pixel| pixel[0]).collect()
    }
}

fn isf(header: Value, body: &str) -> String {
    format!("/*{header}*/\nvoid main() {{ {body} }}")
}

/// Buffer B is filled in frame 0, and then adds `iFrame`. Buffer A lags one frame behind it.
fn sums() -> String {
    let add = "O = iFrame == 0 ? vec4(100) : texture(iChannel0, U) + float(iFrame);";
    let show = "O = (U.x < 1. ? texture(iChannel1, U) : texture(iChannel0, U)) / 255.;";
    export(&[
        pass('A', "O = texture(iChannel0, U);", &[buffer(0, 'B')]),
        pass('B', add, &[buffer(0, 'B')]),
        pass('I', show, &[buffer(0, 'A'), buffer(1, 'B')]),
    ])
}

#[test]
fn frames_whose_encoder_is_dropped_leave_no_trace_in_the_buffers() {
    let mut player = Player::new(&sums(), [2, 1]);
    let pictures = [1, 0, 1, 2, 3].map(|dropped| {
        let encoders: Vec<_> = (0..dropped).map(|_| player.record().unwrap()).collect();
        drop(encoders);
        player.reds()
    });
    assert_eq!(
        pictures,
        [[100, 0], [101, 100], [103, 101], [106, 103], [110, 106]]
    );
}

#[test]
fn buffers_restart_if_later_frames_have_built_on_a_dropped_one() {
    let mut player = Player::new(&sums(), [2, 1]);
    let first = player.record().unwrap();
    assert_eq!(player.reds(), [1, 0]);
    drop(first);
    assert_eq!([player.reds(), player.reds()], [[100, 0], [101, 100]]);
}

#[test]
fn a_refused_frame_does_not_use_up_the_first() {
    let header = json!({
        "IMPORTED": { "seed": { "PATH": "seed.png" } },
        "PASSES": [{ "TARGET": "kept", "PERSISTENT": true }],
    });
    let body = "gl_FragColor = FRAMEINDEX == 0 ? IMG_THIS_PIXEL(seed) : IMG_THIS_PIXEL(kept);";
    let mut player = Player::new(&isf(header, body), [1, 1]);
    assert_eq!(
        player.record().err(),
        Some(Error::MissingTexture("seed".into()))
    );
    let red = Picture::from_fn([1, 1], |_, _| RED).texture(&context(), Filter::Nearest);
    player.pass.set_texture_at(4, &red).unwrap();
    assert_eq!([player.reds(), player.reds()], [[255], [255]]);
}

#[test]
fn a_buffer_that_is_not_persistent_starts_each_frame_at_zero() {
    for (passes, body, red) in [
        (
            json!([{ "TARGET": "a" }, {}]),
            "gl_FragColor = IMG_THIS_PIXEL(a) + (PASSINDEX == 0 ? .2 : 0.);",
            51,
        ),
        (
            json!([{ "TARGET": "a" }, { "TARGET": "a" }, {}]),
            "gl_FragColor = IMG_THIS_PIXEL(a) + (PASSINDEX < 2 ? .2 : 0.);",
            102,
        ),
        (
            json!([{ "TARGET": "a" }, { "TARGET": "b" }, {}]),
            "if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(b) + .2;
             else gl_FragColor = IMG_THIS_PIXEL(a);",
            51,
        ),
    ] {
        let mut player = Player::new(&isf(json!({ "PASSES": passes }), body), [1, 1]);
        assert_eq!([(); 3].map(|()| player.reds()[0]), [red; 3], "{body}");
    }
}

#[test]
fn an_event_is_true_in_one_drawn_frame_each_time_it_is_set() {
    let header = json!({ "INPUTS": [{ "NAME": "hit", "TYPE": "event" }] });
    let mut player = Player::new(&isf(header, "gl_FragColor = vec4(hit);"), [1, 1]);
    let seen = ["false", "true", "true", "false", "true", "false"].map(|value| {
        player.values.set("hit", value).unwrap();
        player.reds()[0]
    });
    assert_eq!(seen, [0, 255, 0, 0, 255, 0]);

    player.values.set("hit", "true").unwrap();
    drop(player.record());
    assert_eq!([player.reds(), player.reds()], [[255], [0]]);
}

#[test]
fn a_size_input_resizes_a_persistent_buffer_with_its_contents() {
    for is_float in [false, true] {
        let header = json!({
            "INPUTS": [{ "NAME": "side", "TYPE": "float", "MIN": 1, "MAX": 8, "DEFAULT": 2 }],
            "PASSES": [{
                "TARGET": "kept", "PERSISTENT": true, "FLOAT": is_float,
                "WIDTH": "$side", "HEIGHT": "$side",
            }, {}],
        });
        // The top right texel is lit in the first frame. The bottom left pixel shows the size.
        let body = "gl_FragColor = IMG_THIS_PIXEL(kept);
            if (PASSINDEX == 0 && FRAMEINDEX == 0 && min(gl_FragCoord.x, gl_FragCoord.y) > 1.)
                gl_FragColor = vec4(.8);
            if (PASSINDEX == 1 && gl_FragCoord.x + gl_FragCoord.y < 1.5)
                gl_FragColor.r = IMG_SIZE(kept).x / 255.;";
        let mut player = Player::new(&isf(header, body), [4, 4]);
        let mut expected = player.reds();
        assert_eq!([expected[3], expected[12], expected[15]], [204, 2, 0]);

        player.values.set("side", "4").unwrap();
        drop(player.record());
        expected[12] = 4;
        for _ in 0..2 {
            let reds = player.reds();
            let is_same = reds.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= 1);
            assert!(is_same, "{reds:?} is not {expected:?}");
        }
    }
}
