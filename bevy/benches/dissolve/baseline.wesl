// The library's dissolve at its defaults, written by hand for a `Material2d`. It works in linear
// light, and so saves all colour conversions.
import bevy_sprite_render::mesh2d::functions::{get_tag, get_world_from_local};
import bevy_sprite_render::mesh2d::view_bindings::view;

// Each sprite's amount and seed, by its tag.
@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<storage> burns: array<vec2<f32>>;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var art: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var art_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // The front, the seed, and the inverse of the rim's width.
    @location(1) @interpolate(flat) burn: vec3<f32>,
}

@vertex
fn vertex(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3<f32>,
    @location(2) uv: vec2<f32>,
) -> Varyings {
    let world = get_world_from_local(index) * vec4(position, 1.0);
    let burn = burns[get_tag(index)];
    let front = 0.5 + 0.088 * log((burn.x + 0.001) / (1.001 - burn.x));
    let sharpness = 1.0 / max(0.12 * min(8.0 * burn.x, 1.0), 1e-4);
    return Varyings(view.clip_from_world * world, uv, vec3(front, burn.y, sharpness));
}

fn value_noise(position: vec2<f32>) -> f32 {
    let cell = floor(position);
    let local = position - cell;
    let stride = vec2(0x8da6b343u, 0xd8163841u);
    let near = vec2<u32>(vec2<i32>(cell)) * stride + 0x51ed270bu;
    let far = near + stride;
    let keys = vec4(near.x, far.x, near.x, far.x) ^ vec4(near.yy, far.yy);
    let hashes = ((keys ^ (keys >> vec4(15u))) * 0x9c8f2d35u) >> vec4(8u);
    let corners = vec4<f32>(hashes) * (1.0 / 16777216.0);
    let weight = local * local * (3.0 - 2.0 * local);
    let rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

fn even_noise(position: vec2<f32>) -> f32 {
    let cell = floor(position);
    let local = position - cell;
    let stride = vec2(0x9e3779b9u, 0x6a09e667u);
    let near = vec2<u32>(vec2<i32>(cell)) * stride;
    let far = near + stride;
    let keys = vec4(near.x, far.x, near.x, far.x) ^ vec4(near.yy, far.yy);
    let corners = vec4<f32>(keys >> vec4(8u));
    let weight = local * local * (3.0 - 2.0 * local);
    let rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y) * (1.0 / 16777216.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let sprite = textureSample(art, art_sampler, in.uv);
    let position = vec2(in.uv.x, 1.0 - in.uv.y) * 6.0 + 64.0 * in.burn.y;
    let field = 0.7 * even_noise(position) + 0.3 * value_noise(position * 2.6 + 17.0);
    let ahead = field - in.burn.x;
    let keep = saturate(ahead / clamp(fwidth(field), 1e-4, 0.1) + 0.5);
    let heat = saturate(1.0 - ahead * in.burn.z);
    let ember = vec3(1.0, 0.214, 0.013) + 0.7 * heat * heat * heat;
    return vec4(mix(sprite.rgb, ember, min(1.8 * heat, 1.0)), sprite.a * keep);
}
