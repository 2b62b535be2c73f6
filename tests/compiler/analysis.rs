//! What the compiler proves. A wrong "yes" would be a wrong picture or a hang, so most cases are "no".

use crate::compiled;

fn is_guarded(body: &str) -> bool {
    let head = "int g; void bump(inout int i) { i--; }";
    compiled(head, &format!("int n = iFrame; float t = iTime; {body}"))
        .effect
        .passes[0]
        .shader
        .wgsl
        .contains("iterations")
}

#[test]
fn loops_that_must_end_have_no_guard() {
    for body in [
        "for (int i = 0; i < 10; i++) O += 1.;",
        "for (int i = min(n, 0); i < n && t > 0.; ++i) { t -= O.x; if (t < 1.) continue; }",
        "for (int i = n; 0 <= i; i -= 3) O += 1.;",
        "for (float i; i++ < 1e2;) O += i;",
        "for (float x = -1.; x <= 1.; O += x, x += .01);",
        "int i = n; while (i < 50) { O += 1.; i++; }",
    ] {
        assert!(!is_guarded(body), "{body}");
    }
}

#[test]
fn loops_that_might_not_end_have_one() {
    for body in [
        "while (t > 0.) t -= O.x;",
        "for (int i = 0; i <= n; i++) O += 1.;",
        "for (int i = 0; i <= 2147483647; i++) O += 1.;",
        "for (int i = 0; i < 2147483647; i += 2) O += 1.;",
        "for (int i = 0; i < n; i += 2) O += 1.;",
        "for (uint i = 9u; i >= 0u; i--) O += 1.;",
        "for (uint i = 9u; i > 0u; i -= 2u) O += 1.;",
        "for (int i = 0; i < 9; i--) O += 1.;",
        "for (int i = 0; i < 9; i += 0) O += 1.;",
        "for (int i = 0; i < 9 || t > 0.; i++) O += 1.;",
        "for (int i = 0; i < 9; i++) bump(i);",
        "for (int i = 0; i < 9; t > 0. ? i++ : n) O += 1.;",
        "for (g = 0; g < 9; g++) O += 1.;",
        "int i = 0; while (i < 9) { if (t > 0.) continue; i++; }",
        "int i = 0; while (i < 9) { if (t > 0.) i++; }",
        "for (float x = 0.; x < 1e9; x++) O += 1.;",
        "for (float x = -1e9; x < 1.; x++) O += 1.;",
        "for (float x = t; x < 1.; x++) O += 1.;",
        "for (float x = 0.; x < t; x++) O += 1.;",
        "for (float x = 0., y = x = -1e9; x < 1.; x++) O += y;",
        "for (float x = 1.; x < 2.; x += 1e-9) O += 1.;",
    ] {
        assert!(is_guarded(body), "{body}");
    }
}

fn shrinks(body: &str) -> bool {
    let head = "vec4 kept; void fill(out float a) { a = 1.; } void opaque() { kept.a = 1.; }";
    let effect = compiled(
        head,
        &format!("vec2 uv = U / iResolution.xy; vec4 c = texture(iChannel0, uv); {body}"),
    )
    .effect;
    effect.sprite.as_ref().unwrap().keeps_transparency
}

#[test]
fn sprites_shrink_where_a_clear_texel_stays_clear() {
    for body in [
        "O = c;",
        "O = vec4(1. - c.rgb, c.a * sin(iTime));",
        "O = c; if (U.x > 3.) O.a *= .5; else O.rgb = vec3(1);",
        "if (c.a == 0.) discard; O = vec4(1);",
        "O = texelFetch(iChannel0, ivec2(U), 0); for (int i; i < 3; i++) c += 1.;",
        "O = mix(c, texture(iChannel0, U * (1. / vec2(textureSize(iChannel0, 0)))), U.x);",
    ] {
        assert!(shrinks(body), "{body}");
    }
}

#[test]
fn sprites_keep_their_size_otherwise() {
    for body in [
        "O = vec4(c.rgb, 1);",
        "O = c.abgr;",
        "O = c + .1;",
        "O = texture(iChannel0, uv.yx);",
        "O = texture(iChannel0, uv + .1);",
        "O = texture(iChannel1, uv);",
        "O = textureLod(iChannel0, uv, 2.);",
        "O = c; if (U.x > 3.) O.a = 1.;",
        "O = c; O[int(U.x)] = 1.;",
        "O = c; fill(O.a);",
        "kept = c; for (int i; i < iFrame; i++) opaque(); O = kept;",
        "O = c; for (int i; i < 3; i++) { O.a = c.a; c.a = 1.; }",
        "O = vec4(1); if (U.x > 3.) return; O = c;",
        "O = vec4(1); for (int i; i < 3; i++) if (U.x > 3.) return; O = c;",
        "O = c; U.x > 3. && (O.a = 1.) > 0.;",
        "O = c; switch (iFrame) { case 1: O.a = 1.; }",
        "O = vec4(fwidth(c.a));",
        "O = vec4(step(c.a, 0.));",
    ] {
        assert!(!shrinks(body), "{body}");
    }
}

#[test]
fn work_that_is_the_same_across_a_sprite_moves_to_the_vertex_stage() {
    let wgsl = compiled(
        "uniform float k;",
        "O = vec4(fract(U / iResolution.y * k), tan(k), exp(U.x));",
    )
    .effect
    .sprite
    .as_ref()
    .unwrap()
    .wgsl
    .to_string();
    let main = wgsl
        .split("\nfn ")
        .find(|function| function.starts_with("mainImage"))
        .unwrap();
    assert!(
        main.contains("exp(") && main.contains("fract(") && !main.contains("tan("),
        "{main}"
    );
}
