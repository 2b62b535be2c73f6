//! What the compiler writes.

use crate::reparse;
use spritefx::compiler::{Options, ShaderSource, compile};
use spritefx::{ShaderEffect, layout};

#[test]
fn the_wgsl_structs_have_the_offsets_of_the_rust_ones() {
    #[derive(ShaderEffect)]
    #[shader(stack = ["flash", "tests/shaders/every_type.glsl", "pixelate"])]
    struct Mixed;

    let (module, _) = reparse(Mixed::WGSL);
    let layout_of = |name: &str| match module
        .types
        .iter()
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .map(|(_, ty)| &ty.inner)
    {
        Some(naga::TypeInner::Struct { members, span }) => (
            members
                .iter()
                .map(|member| (member.name.clone().unwrap(), member.offset as usize))
                .collect::<Vec<_>>(),
            *span as usize,
        ),
        _ => panic!("there is no struct {name}"),
    };
    let (members, size) = layout_of("Params");
    let offsets = members
        .iter()
        .filter(|(name, _)| name.starts_with("u_"))
        .map(|(_, offset)| *offset);
    assert!(
        offsets.eq(Mixed::EFFECT
            .params
            .iter()
            .map(|param| param.offset as usize * 4))
    );
    assert_eq!(size, size_of::<MixedParams>());
    let (members, size) = layout_of("Frame");
    assert!(members.contains(&(
        "vertices".into(),
        std::mem::offset_of!(layout::FrameUniform, vertices)
    )));
    assert_eq!(size, size_of::<layout::FrameUniform>());
}

#[test]
fn the_most_parameters_that_a_sprite_may_carry_stay_inside_webgl2() {
    let text = |count: usize| {
        format!(
            "uniform float a[{count}];\n{} {{ O = texture(iChannel0, U * iTime / iResolution.y) * a[int(U.x)] * sin(iSeed); }}",
            crate::MAIN
        )
    };
    for count in [32, 33, layout::MAX_SPRITE_PARAM_WORDS] {
        let (module, _) = reparse(
            &crate::try_text(&text(count))
                .unwrap()
                .effect
                .sprite
                .as_ref()
                .unwrap()
                .wgsl,
        );
        let [attributes, varyings] =
            [0, 1].map(|stage| module.entry_points[stage].function.arguments.len());
        assert!(
            attributes <= 17 && varyings <= 15,
            "{attributes} and {varyings} for {count}"
        );
    }
    let is_extended = |count: usize| {
        let effect = crate::try_text(&text(count)).unwrap().effect;
        !effect.sprite.as_ref().unwrap().extended_wgsl.is_empty()
    };
    assert_eq!([38, 39].map(is_extended), [true, false]);
    let effect = crate::try_text(&text(layout::MAX_SPRITE_PARAM_WORDS + 1))
        .unwrap()
        .effect;
    assert!(effect.sprite.as_ref().unwrap_err().contains("add `shared`"));
}

#[test]
fn the_readme_shows_the_shader_that_its_snippet_compiles() {
    assert!(include_str!("../../README.md").contains(include_str!("../../shaders/burn.glsl")));
}

#[test]
fn the_gallery_has_every_effect_and_parameter() {
    let page = include_str!("../../docs/gallery.md");
    for file in spritefx_effects::EFFECTS {
        let section = page
            .split("\n## ")
            .find(|section| section.lines().next() == Some(file.name))
            .unwrap();
        let effect = compile(&[ShaderSource::file(file.name)], &Options::default())
            .unwrap()
            .effect;
        assert!(
            effect
                .params
                .iter()
                .all(|param| section.contains(&format!("`{}`", param.name))),
            "run the `gallery` example for {}",
            file.name
        );
    }
}

#[test]
fn an_extended_shader_spends_few_varyings_on_what_a_draw_may_not_use() {
    let effect = compile(&[ShaderSource::file("flash")], &Options::default())
        .unwrap()
        .effect;
    let shader = effect.sprite.as_ref().unwrap();
    let varyings = |wgsl: &str| reparse(wgsl).0.entry_points[1].function.arguments.len();
    assert_eq!(
        [varyings(&shader.wgsl), varyings(&shader.extended_wgsl)],
        [7, 12]
    );
}
