//! What the compiler writes suits each platform, including those that cannot run here.

use crate::{compiled, reparse, reparse_with, samples};
use naga::back::{glsl, hlsl, msl};
use naga::valid::ModuleInfo;
use naga::{Expression, Module, ShaderStage, Statement};
use spritefx::layout::{self, InputFlags, OutputFlags};
use std::collections::BTreeSet;
use std::process::Command;

fn glsl_es(module: &Module, info: &ModuleInfo, shader_stage: ShaderStage) -> String {
    let options = glsl::Options {
        version: glsl::Version::Embedded {
            version: 300,
            is_webgl: true,
        },
        ..Default::default()
    };
    let entry = match shader_stage {
        ShaderStage::Vertex => layout::VERTEX_ENTRY,
        _ => layout::FRAGMENT_ENTRY,
    };
    let pipeline = glsl::PipelineOptions {
        shader_stage,
        entry_point: entry.into(),
        multiview: None,
    };
    let mut text = String::new();
    let policies = Default::default();
    let writer = glsl::Writer::new(&mut text, module, info, &options, &pipeline, policies);
    writer.and_then(|mut writer| writer.write()).unwrap();
    text
}

fn hlsl(module: &Module, info: &ModuleInfo) -> String {
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &Default::default(), &Default::default())
        .write(module, info, None)
        .unwrap();
    text
}

/// Runs one of Khronos's validators on a file.
fn assert_valid(program: &str, arguments: &[&str], name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let output = Command::new(program).args(arguments).arg(path).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
    let message = [output.stdout, output.stderr].concat();
    let message = String::from_utf8_lossy(&message);
    assert!(output.status.success(), "{name}: {message}");
}

#[test]
fn every_back_end_of_naga_takes_every_sample() {
    let translate = |wgsl: &str| {
        let (module, info) = reparse(wgsl);
        // The first with `instance_id`.
        let options = msl::Options {
            lang_version: (1, 2),
            ..Default::default()
        };
        msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        hlsl(&module, &info);
        glsl_es(&module, &info, ShaderStage::Vertex);
        glsl_es(&module, &info, ShaderStage::Fragment);
    };
    for sample in samples::all() {
        sample.shaders().for_each(|shader| translate(&shader.wgsl));
    }
    for (_, wgsl) in samples::extended() {
        translate(&wgsl);
    }
}

#[test]
#[ignore = "needs spirv-val and glslangValidator, which scripts/test installs"]
fn khronos_finds_the_spirv_and_the_glsl_es_of_every_sample_valid() {
    for sample in samples::all() {
        let name = &sample.name;
        for shader in sample.shaders() {
            let target = ["--target-env", "vulkan1.0"];
            let spirv = bytemuck::cast_slice(&shader.spirv);
            assert_valid("spirv-val", &target, &format!("{name}.spv"), spirv);
        }
        let (module, info) = reparse(&sample.shaders().last().unwrap().wgsl);
        let text = glsl_es(&module, &info, ShaderStage::Fragment);
        let file = format!("{name}.frag");
        assert_valid("glslangValidator", &[], &file, text.as_bytes());
    }
    for (name, wgsl) in samples::extended() {
        let (module, info) = reparse(&wgsl);
        for (stage, ending) in [
            (ShaderStage::Vertex, "vert"),
            (ShaderStage::Fragment, "frag"),
        ] {
            let text = glsl_es(&module, &info, stage);
            assert_valid(
                "glslangValidator",
                &[],
                &format!("{name}.{ending}"),
                text.as_bytes(),
            );
        }
    }
}

/// The overrides that a function uses, or any that it calls.
fn overrides_used(module: &Module, function: &naga::Function) -> BTreeSet<usize> {
    let mut used = BTreeSet::new();
    for (_, expression) in function.expressions.iter() {
        if let Expression::Override(handle) = expression {
            used.insert(handle.index());
        }
    }
    for statement in function.body.iter() {
        if let Statement::Call { function, .. } = statement {
            used.extend(overrides_used(module, &module.functions[*function]));
        }
    }
    used
}

/// Older Safari refuses a pipeline that gives a stage an override which it does not use.
#[test]
fn both_stages_use_every_override() {
    for sample in samples::library() {
        for shader in sample.shaders() {
            let module = naga::front::wgsl::parse_str(&shader.wgsl).unwrap();
            assert!(!module.overrides.is_empty());
            for entry in &module.entry_points {
                let used = overrides_used(&module, &entry.function).len();
                assert_eq!(used, module.overrides.len(), "{}", sample.name);
            }
        }
    }
}

#[test]
fn a_long_table_is_within_the_limits_of_wgsl() {
    const MAX_PRIVATE_BYTES: u32 = 8192;
    const MAX_ELEMENTS: usize = 2047;
    for count in [500, 600, 5000] {
        let rows: Vec<_> = (0..count).map(|row| format!("vec3({row})")).collect();
        let table = format!("const vec3 TABLE[] = vec3[]({});", rows.join(","));
        let effect = compiled(&table, "O.rgb = TABLE[int(U.x)];").effect;
        let (module, _) = reparse(&effect.passes[0].shader.wgsl);
        let private: u32 = (module.global_variables.iter())
            .filter(|(_, global)| global.space == naga::AddressSpace::Private)
            .map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()))
            .sum();
        assert_eq!(
            private > 500 * 12,
            count == 500,
            "only a table that fits is a variable"
        );
        assert!(private <= MAX_PRIVATE_BYTES, "{private} bytes for {count}");
        let lengths = module
            .global_expressions
            .iter()
            .map(|(_, expression)| match expression {
                Expression::Compose { components, .. } => components.len(),
                _ => 0,
            });
        assert!((500..=MAX_ELEMENTS).contains(&lengths.max().unwrap()));
    }
}

/// Whether a block may take a derivative in a loop, given that a constant condition is decided.
fn has_derivative_in_loop(
    module: &Module,
    function: &naga::Function,
    block: &naga::Block,
    in_loop: bool,
) -> bool {
    let inner = |block, in_loop| has_derivative_in_loop(module, function, block, in_loop);
    block.iter().any(|statement| match statement {
        Statement::Emit(range) => range.clone().any(|handle| {
            use naga::SampleLevel::{Auto, Bias};
            let needs_neighbours = matches!(
                function.expressions[handle],
                Expression::Derivative { .. }
                    | Expression::ImageSample {
                        level: Auto | Bias(_),
                        ..
                    }
            );
            in_loop && needs_neighbours
        }),
        Statement::If {
            condition,
            accept,
            reject,
        } => match function.expressions[*condition] {
            Expression::Literal(naga::Literal::Bool(true)) => inner(accept, in_loop),
            Expression::Literal(naga::Literal::Bool(false)) => inner(reject, in_loop),
            _ => inner(accept, in_loop) || inner(reject, in_loop),
        },
        Statement::Loop {
            body, continuing, ..
        } => inner(body, true) || inner(continuing, true),
        Statement::Block(block) => inner(block, in_loop),
        Statement::Call { function, .. } => {
            let callee = &module.functions[*function];
            has_derivative_in_loop(module, callee, &callee.body, in_loop)
        }
        _ => false,
    })
}

#[test]
fn fxc_meets_no_derivative_in_a_loop_that_it_cannot_unroll() {
    for step in ["texture(iChannel0, U + d)", "vec4(fwidth(U.x * d))"] {
        let body =
            format!("for (float d = 0.; d < iTime; d++) {{ O = {step}; if (O.a > .5) break; }}");
        let effect = compiled("", &body).effect;
        for shader in [&effect.passes[0].shader, effect.sprite.as_ref().unwrap()] {
            let differentiates = |flags: OutputFlags| {
                let mips = InputFlags::mip_levels(4).bits();
                let (module, _) = reparse_with(&shader.wgsl, flags.bits(), mips);
                let entry = &module.entry_points[1].function;
                has_derivative_in_loop(&module, entry, &entry.body, false)
            };
            assert!(differentiates(OutputFlags::empty()), "{step}");
            assert!(!differentiates(OutputFlags::FXC), "{step}");
        }
    }
}

#[test]
fn fxc_meets_no_store_to_a_component_chosen_at_run_time() {
    let body = "vec3 v; mat3 m; int i = int(U.x); v[i] = 1.; m[i][i] += 2.; O.rgb = m * v;";
    let (module, info) = reparse(&compiled("", body).effect.passes[0].shader.wgsl);
    let text = hlsl(&module, &info);
    let main = text.split("void mainImage").nth(1).unwrap();
    let main = main.split("\n}").next().unwrap();
    assert!(
        main.contains("    v = ") && !main.contains("] = "),
        "{main}"
    );
}

#[test]
fn desktop_built_ins_become_those_of_glsl_es_3() {
    let body = "ivec2 p = ivec2(U); \
                O = vec4(bitCount(p.x), bitfieldReverse(p.y), mix(p, p.yx, lessThan(p, ivec2(3))));";
    let (module, info) = reparse(&compiled("#version 450", body).effect.passes[0].shader.wgsl);
    let text = glsl_es(&module, &info, ShaderStage::Fragment);
    let main = text.split("void mainImage").nth(1).unwrap();
    let main = main.split("\n}").next().unwrap();
    for name in ["bitCount", "bitfieldReverse", "mix("] {
        assert!(!main.contains(name), "{main}");
    }
}
