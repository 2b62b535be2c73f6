// The library's flash. It is a whole pipeline's shader, which wgpu takes as it is.

struct Params {
    color: vec3f, // @param 0.0..1.0 = #ffffff "Colour"
    amount: f32,  // @param 0.0..1.0 = 0.7 "Amount"
}
// @rest amount == 0.0

@group(2) @binding(7) var<uniform> params: Params;
@group(1) @binding(0) var sprite: texture_2d<f32>;
@group(1) @binding(1) var sprite_sampler: sampler;
@group(0) @binding(0) var<uniform> camera: mat4x4f;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vs_main(@location(0) corner: vec2f, @location(1) color: vec4f) -> Varyings {
    return Varyings(camera * vec4(corner, 0.0, 1.0), corner, color);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
    let texel = textureSample(sprite, sprite_sampler, in.uv) * in.color;
    return vec4(mix(texel.rgb, params.color, params.amount), texel.a);
}
