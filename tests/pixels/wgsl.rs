//! Effects in WGSL: against wgpu's own drawing of the same text, and against their GLSL twins.

use crate::rig::{
    BLUE, COPY, GPU, GREEN, PLAIN, Picture, RED, Shot, WHITE, assert_near, context, is_near, shader,
};
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::headless::Canvas;
use spritefx::{Filter, Sprite};

const TEXTURE: &str = "@group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(1) var image_sampler: sampler;";

/// A shader from the body of a function of `uv` and `position`, after any lines of declarations.
fn wgsl(text: &str) -> ShaderSource {
    let (head, body) = text.rsplit_once('\n').unwrap_or(("", text));
    let text = format!(
        "{TEXTURE}\n{head}\n@fragment
        fn main(@location(0) uv: vec2f, @builtin(position) position: vec4f) -> @location(0) vec4f {{
            {body}
        }}"
    );
    ShaderSource::text("test.wgsl", text)
}

fn twin(name: &str) -> ShaderSource {
    ShaderSource::file(format!("tests/shaders/wgsl/{name}.wgsl"))
}

fn shot(stages: &[ShaderSource], size: [u32; 2]) -> Shot {
    let compiled = compile(stages, &Options::default());
    Shot::new(compiled.unwrap_or_else(|error| panic!("{error}")), size)
}

/// Draws a shader with no help from the compiler.
fn by_wgpu(text: &str, image: &Picture, size: [u32; 2]) -> Picture {
    let context = context();
    let device = context.device();
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(PLAIN.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let view = image.upload(&context).create_view(&Default::default());
    let sampler = device.create_sampler(&Default::default());
    let resources = [
        wgpu::BindingResource::TextureView(&view),
        wgpu::BindingResource::Sampler(&sampler),
    ];
    let entries = resources.into_iter().zip(0..);
    let entries = entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries.collect::<Vec<_>>(),
    });
    let canvas = Canvas::new(&context, size).unwrap();
    let mut encoder = canvas.encoder();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    Picture::read(&canvas, encoder)
}

#[test]
fn wgsl_means_what_it_does_in_wgpu() {
    let text = include_str!("../shaders/wgsl/language.wgsl");
    let size = [16, 64];
    let image = Picture::from_fn([5, 3], |x, y| {
        [50 * x + 9 * y, 200 - 70 * y - 11 * x, 17 * x * y, 255].map(|it| it as u8)
    });
    let expected = by_wgpu(text, &image, size);
    let shot = shot(&[ShaderSource::text("language", text)], size);
    let actual = shot.with(0, &image, Filter::Nearest).fullscreen();
    let rows = actual.pixels.chunks(16).zip(expected.pixels.chunks(16));
    // On OpenGL, wgpu itself is wrong about `%` of a negative number, `countLeadingZeros`, packed
    // bytes beside an operator, and `u32` of a negative float.
    let is_gl = GPU.adapter.get_info().backend == wgpu::Backend::Gl;
    let has_reference = |row: &usize| !is_gl || ![1, 4, 11, 12, 23].contains(row);
    let mut faults = Vec::new();
    for (row, (actual, expected)) in rows.enumerate().filter(|(row, _)| has_reference(row)) {
        assert!(
            expected.iter().any(|&it| it != [0; 4]),
            "row {row} is empty"
        );
        if !actual.iter().zip(expected).all(|(&a, &b)| is_near(a, b, 1)) {
            faults.push(format!("row {row}: {actual:?} is not {expected:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The wizard as a frame of an atlas whose other texels are loud, and full screen.
fn pictures(shot: Shot, filter: Filter) -> [Picture; 2] {
    let wizard = Picture::wizard();
    let atlas = Picture::from_fn([64, 48], |x, y| {
        match (x.wrapping_sub(19), y.wrapping_sub(5)) {
            (x @ ..32, y @ ..32) => wizard.at(x, y),
            _ => GREEN,
        }
    });
    let atlas = atlas.texture(&shot.context, filter);
    let region = atlas.region(19, 5, 32, 32).unwrap();
    let sprite = shot.centered(region).with_scale(2.0);
    let on_sprite = shot.sprites(&atlas, &[sprite]);
    [on_sprite, shot.with(0, &wizard, filter).fullscreen()]
}

#[track_caller]
fn assert_same(ours: &[ShaderSource], theirs: &[ShaderSource], values: &[(&str, &str)]) {
    for filter in [Filter::Nearest, Filter::Linear] {
        let plain = [ShaderSource::text("plain", shader(COPY))];
        let [ours, theirs, plain] = [ours, theirs, &plain].map(|stages| {
            let mut shot = shot(stages, [96, 96]);
            for (name, value) in values {
                shot.values.set(name, value).ok();
            }
            pictures(shot, filter)
        });
        for index in 0..2 {
            assert!(theirs[index].differences(&plain[index], 8) > 50);
            // A read on the border of two rows takes the upper in GLSL, and the lower in WGSL.
            let differences = ours[index].differences(&theirs[index], 2);
            assert!(
                differences <= 8,
                "{differences} in picture {index}, {filter:?}"
            );
        }
    }
}

#[test]
fn library_effects_in_wgsl_give_the_pictures_of_the_glsl() {
    for (name, values) in [
        ("flash", &[("amount", "0.4"), ("color", "#ff2040")][..]),
        ("outline", &[("thickness", "3"), ("corners", "true")]),
        ("twist", &[("angle", "-200"), ("center", "0.4, 0.7")]),
    ] {
        for values in [&[], values] {
            assert_same(&[twin(name)], &[ShaderSource::file(name)], values);
        }
    }
}

#[test]
fn a_stack_mixes_wgsl_and_glsl() {
    let file = ShaderSource::file;
    let glsl = ["twist", "outline", "flash"].map(file);
    assert_same(&[twin("twist"), file("outline"), twin("flash")], &glsl, &[]);
    assert_same(&[file("twist"), twin("outline"), file("flash")], &glsl, &[]);
}

#[test]
fn wgsl_has_vertex_effects_and_blurs_whose_y_runs_down() {
    let ours = wgsl(
        "@group(0) @binding(2) var soft: texture_2d<f32>; // @blur 2 * REACH of lower
        @group(0) @binding(3) var<uniform> size: vec2f; // @input resolution
        const REACH = 3.0;
        // @padding REACH
        // @vertex step 1x4
        // @travel vec2f(8, 4)
        fn step(at: vec2f) -> vec2f { return at + vec2(8 * at.y / size.y, 4); }
        fn lower(at: vec2f) -> vec4f {
            return textureSample(image, image_sampler, at / size) * at.y / size.y;
        }
        return textureSample(soft, image_sampler, uv + vec2(0, 0.1));",
    );
    let theirs = shader(
        "uniform sampler2D soft; // @blur 6.0 of lower
        // @padding 3.0
        // @vertex slant 1x4
        // @travel vec2(8, 4)
        vec2 slant(vec2 at) { return at + vec2(8.0 - 8.0 * at.y / iResolution.y, -4); }
        vec4 lower(vec2 at) {
            return texture(iChannel0, at / iResolution.xy) * (1.0 - at.y / iResolution.y);
        }
        O = texture(soft, U / iResolution.xy - vec2(0, 0.1));",
    );
    assert_same(&[ours], &[ShaderSource::text("test", theirs)], &[]);
}

#[test]
fn wgsl_reads_the_backdrop_and_the_mouse_from_the_top() {
    let draw = |text: &str| {
        let mut shot = shot(&[wgsl(text)], [8, 8]);
        shot.frame.mouse.press([3.0, 1.0]);
        shot.frame.mouse.move_to([2.0, 3.0]);
        let slots = &shot.compiled.effect.textures;
        if let Some(slot) = slots.iter().position(|slot| slot.name == "backdrop") {
            shot = shot.with(slot as u32, &Picture::corners(), Filter::Nearest);
        }
        // The sprite covers the top left quarter.
        let art = Picture::from_fn([4, 4], |_, _| WHITE).texture(&shot.context, Filter::Nearest);
        shot.sprites(&art, &[Sprite::new(art.whole(), [2.0, 2.0])])
            .at(1, 2)
    };
    let library = "// @include <spritefx/backdrop.glsl>\n";
    assert_eq!(draw(&format!("{library}return behind();")), RED);
    assert_eq!(
        draw(&format!("{library}return behind(position.xy, vec2(0, 3));")),
        BLUE
    );
    let own = "@group(1) @binding(0) var scene: texture_2d<f32>; // @input backdrop
        struct Inputs {
            spot: vec2f, // @input screen_uv
            pixel: vec2f, // @input screen_position
            pointer: vec4f, // @input mouse
        }
        @group(1) @binding(1) var<uniform> inputs: Inputs;\n";
    let read = "return textureSample(scene, image_sampler, inputs.spot + vec2(0.5, 0));";
    assert_eq!(draw(&format!("{own}{read}")), GREEN);
    let pixel = draw(&format!(
        "{own}return vec4(inputs.pixel, position.y, 255) / 255 * 10;"
    ));
    assert_near(pixel, [15, 25, 25, 255]);
    let pointer = draw(&format!(
        "{own}return vec4(inputs.pointer.xy, abs(inputs.pointer.w), 99) / 25.5;"
    ));
    assert_near(pointer, [20, 30, 10, 255]);
}

#[test]
fn in_wgsl_a_border_belongs_to_the_texel_below_it() {
    let blocks = wgsl("return textureSample(image, image_sampler, floor(uv * 2) / 2);");
    let shot = shot(&[blocks], [2, 2]);
    let corners = Picture::corners();
    assert_eq!(shot.sprite(&corners, Filter::Nearest, |it| it), corners);
    assert_eq!(
        shot.with(0, &corners, Filter::Nearest).fullscreen(),
        corners
    );
}

#[test]
fn wgsl_uniforms_reach_the_shader_however_they_are_read() {
    let effect = wgsl(
        "struct Lamp { level: f32, /* @param = 0.25 */ _pad: f32, tint: vec2f }
        struct Scene {
            lamps: array<Lamp, 2>,
            steps: array<vec4f, 2>,
            shape: u32, // @param round|square
        }
        @group(1) @binding(0) var<uniform> scene: Scene;
        override is_on: bool = true;
        fn level(whole: Scene, index: i32) -> f32 { return whole.lamps[index].level; }
        let i = i32(position.x); return vec4(level(scene, i), scene.lamps[i].tint.y, \
            scene.steps[i].z, f32(scene.shape) * f32(is_on));",
    );
    let shot = shot(&[effect], [2, 1])
        .set("lamps_1_level", "1")
        .set("lamps_0_tint", "0, 0.5")
        .set("steps", "0, 0, 0.2, 0, 0, 0, 0.4, 0")
        .set("shape", "square");
    let art = Picture::from_fn([2, 1], |_, _| WHITE);
    for picture in [
        shot.fullscreen(),
        shot.sprite(&art, Filter::Nearest, |it| it),
    ] {
        assert_near(picture.at(0, 0), [64, 128, 51, 255]);
        assert_near(picture.at(1, 0), [255, 0, 102, 255]);
    }
}

#[test]
fn in_wgsl_a_discarded_pixel_still_serves_derivatives() {
    let effect =
        wgsl("if position.x < 1 { discard; } return vec4(dpdx(position.x * position.x) / 2);");
    let picture = shot(&[effect], [2, 2]).fullscreen();
    assert_eq!([picture.at(0, 0), picture.at(1, 0)], [[0; 4], WHITE]);
}

#[test]
fn wgsl_loops_end_and_indices_stay_in_range() {
    let draw = |text: &str| shot(&[wgsl(text)], [1, 1]).fullscreen().at(0, 0);
    let endless = "var x = uv.x; loop { x = fract(x + 0.5); if x > 2 { break; } } return vec4(1);";
    assert_eq!(draw(endless), WHITE);
    let wild = "var a = array(0.0, 0.0, 0.0); let far = i32(uv.x * 1e9); a[far] = 1; \
        return vec4(a[2], a[-far], vec2(0.0, 1.0)[far], 1);";
    assert_eq!(draw(wild), [255, 0, 255, 255]);
}
