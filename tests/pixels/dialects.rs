//! Plain fragment shaders, gl-transitions and ISF.

use crate::rig::*;
use spritefx::Filter;

#[test]
fn plain_shaders_of_each_version_get_their_uv_and_texture() {
    for text in [
        "precision mediump float; varying vec2 vUv; uniform sampler2D uTexture; \
         void main() { gl_FragColor = texture2D(uTexture, vUv); }",
        "#version 100\nvarying highp vec2 v; uniform sampler2D t; \
         void main() { gl_FragData[0] = texture2D(t, v); }",
        "#version 300 es\nprecision highp float; in vec2 uv; layout(location = 0) out vec4 c; \
         uniform sampler2D t; void main() { c = texture(t, uv); }",
        "#version 330 core\nin vec2 uv; in vec4 fragColor; out vec3 c; uniform sampler2D t; \
         void main() { float k[] = { 2, 1 }; c = texture(t, uv * k[1]).rgb * fragColor.rgb * 1; }",
        "uniform vec2 u_resolution; uniform sampler2D u_tex0; \
         void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_resolution); }",
    ] {
        let shot = Shot::of(text, [2, 2]).with(0, &Picture::corners(), Filter::Nearest);
        assert_eq!(shot.fullscreen(), Picture::corners(), "{text}");
        assert_eq!(
            shot.sprite(&Picture::corners(), Filter::Nearest, |sprite| sprite),
            Picture::corners(),
            "{text}"
        );
    }
}

#[test]
fn usual_names_and_annotations_tie_uniforms_to_inputs_and_initialisers_are_defaults() {
    let text = "#version 330\nuniform float u_time; uniform vec2 u_mouse;\n\
        uniform float clock; // @input time\nuniform float gain = 0.25;\n\
                uniform sampler2D other; // @input channel1\n\
                    out vec4 c; void main() { c = vec4(u_time, clock - u_mouse.x, gain, \
                    textureSize(other, 0).x / 4.); }";
    let shot = Shot::of(text, [1, 1]).with(1, &Picture::corners(), Filter::Linear);
    assert_eq!(
        shot.compiled
            .effect
            .params
            .iter()
            .map(|param| &*param.name)
            .collect::<Vec<_>>(),
        ["gain"]
    );
    assert_near(shot.fullscreen().at(0, 0), [179, 179, 64, 128]);
}

#[test]
fn a_transition_goes_from_channel_0_to_channel_1() {
    let text = "uniform vec2 a /* = vec2(0.5) */, b, c; // = vec2(0., 1.); // both\n\
        float wide = ratio;\n\
                vec4 transition(vec2 p) { \
                    return p.x * wide < progress * 4. * a.x * b.y * c.y \
                        ? getToColor(p) : getFromColor(p); }";
    let [from, to] = [RED, BLUE].map(|color| Picture::from_fn([1, 1], |_, _| color));
    let draw = |progress: &str| {
        Shot::of(text, [4, 2])
            .with(0, &from, Filter::Linear)
            .with(1, &to, Filter::Linear)
            .set("progress", progress)
            .fullscreen()
            .pixels
    };
    assert_eq!(
        [&draw("0")[..4], &draw("0.5")[..4], &draw("1")[..4]],
        [[RED; 4], [BLUE, BLUE, RED, RED], [BLUE; 4]]
    );
}

#[test]
fn an_isf_header_gives_parameters_and_images() {
    let text = r#"/*{ "ISFVSN": "2", "INPUTS": [
        { "NAME": "mask", "TYPE": "image" }, { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "level", "LABEL": "The level", "TYPE": "float", "MIN": 0, "MAX": 2,
            "DEFAULT": 1 },
        { "NAME": "mode", "TYPE": "long", "VALUES": [3, 7, 9], "LABELS": ["By UV", "By pixel",
            "This one"], "DEFAULT": 3 },
        { "NAME": "tint", "TYPE": "color", "DEFAULT": [1, 1, 1, 1] }] }*/
        void main() {
            vec4 color = mode == 3 ? IMG_NORM_PIXEL(inputImage, isf_FragNormCoord)
                : IMG_PIXEL(inputImage, gl_FragCoord.xy * IMG_SIZE(inputImage) / RENDERSIZE);
            gl_FragColor = (mode == 9 ? IMG_THIS_PIXEL(inputImage) : color) * tint * level
                * (DATE.y == 1. ? 1 : 0);
        }"#;
    let params = effect(&[text]).effect.params.to_vec();
    assert_eq!(
        (
            &*params[0].label,
            params[0].range,
            params[1].range_text(),
            params[2].color
        ),
        (
            "The level",
            Some((0.0, 2.0)),
            "by_uv|by_pixel|this_one".into(),
            true
        )
    );
    for mode in ["by_uv", "by_pixel", "this_one"] {
        let picture = Shot::of(text, [4, 4])
            .set("mode", mode)
            .with(0, &Picture::corners(), Filter::Nearest)
            .fullscreen();
        assert_eq!(
            [picture.at(1, 1), picture.at(2, 1), picture.at(1, 2)],
            [RED, GREEN, BLUE]
        );
    }
}

#[test]
fn isf_passes_have_their_own_size_and_may_persist() {
    let text = r#"/*{ "INPUTS": [{ "NAME": "divisor", "TYPE": "float", "DEFAULT": 3 }], "PASSES": [
        { "TARGET": "small", "WIDTH": "ceil($WIDTH / $divisor)", "HEIGHT": 1 },
            { "TARGET": "total", "PERSISTENT": true, "FLOAT": true }] }*/
        void main() {
            if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE / 255., 0, 0);
            else gl_FragColor = IMG_THIS_PIXEL(total) + IMG_THIS_PIXEL(small)
                + vec4(0, 0, FRAMEINDEX, 0.5) / 255.;
        }"#;
    assert_eq!(Shot::of(text, [10, 4]).run(4).at(0, 0), [16, 4, 6, 2]);
    assert_eq!(
        Shot::of(text, [10, 4]).set("divisor", "5").run(2).at(0, 0),
        [4, 2, 1, 1]
    );
}
