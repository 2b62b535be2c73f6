// A spritefx effect. Any WGSL fragment shader works here.
//
//   spritefx preview THIS_FILE     tune it live; saving the file reloads it
//
// In Rust, with spritefx's `wgsl` feature:
//
//   #[derive(spritefx::ShaderEffect)]
//   #[shader(path = "THIS_FILE")]
//   struct MyEffect;
//
//   let params = MyEffectParams::default().with_strength(0.8);

// Each member is a parameter: a range, a default and a label. Every part is optional.
struct Params {
    tint: vec3f,   // @param 0.0..1.0 = #ff942e "Tint"
    strength: f32, // @param 0.0..1.0 = 0.6 "Strength"
    sway: f32,     // @param 0.0..4.0 = 1.0 "Sway, in texels"
    time: f32,     // @input time
}

// The effect may draw this many texels beyond the sprite's frame.
// @padding sway

@group(0) @binding(0) var<uniform> params: Params;
// The first texture is the sprite's frame, and `uv` runs from its top left.
@group(0) @binding(1) var sprite: texture_2d<f32>;
@group(0) @binding(2) var sprite_sampler: sampler;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(sprite));
    let wave = sin(3.0 * params.time + 0.3 * uv.y * size.y);
    let texel = textureSample(sprite, sprite_sampler, uv + vec2(params.sway * wave / size.x, 0.0));
    return vec4(mix(texel.rgb, params.tint, params.strength * (0.5 + 0.5 * wave)), texel.a);
}
