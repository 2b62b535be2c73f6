// A spritefx effect. Any GLSL ES 3.00 shader in Shadertoy's style works here.
//
//   spritefx preview THIS_FILE     tune it live; saving the file reloads it
//
// In Rust:
//
//   #[derive(spritefx::ShaderEffect)]
//   #[shader(path = "THIS_FILE")]
//   struct MyEffect;
//
//   let params = MyEffectParams::default().with_strength(0.8);

#include <spritefx/noise.glsl>

// Each uniform is a parameter: a range, a default and a label. Every part is optional.
uniform float uStrength; // @param 0.0..1.0 = 0.6 "Strength"
uniform vec3 uTint;      // @param 0.0..1.0 = #ff942e "Tint"
uniform float uSway;     // @param 0.0..4.0 = 1.0 "Sway, in texels"

// The effect may draw this many texels beyond the sprite's frame.
// @padding uSway

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // On a sprite, fragCoord and iResolution count the frame's texels, from its bottom left.
    vec2 position = fragCoord + vec2(uSway * sin(3.0 * iTime + 0.3 * fragCoord.y), 0.0);
    vec4 sprite = texture(iChannel0, position / iResolution.xy);

    float shimmer = valueNoise(0.2 * fragCoord - vec2(0.0, 2.0 * iTime));
    fragColor = vec4(mix(sprite.rgb, uTint, uStrength * shimmer), sprite.a);
}
