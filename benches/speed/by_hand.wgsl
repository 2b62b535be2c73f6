// effects/dissolve.glsl and a sprite renderer, written directly in WGSL.

struct Instance {
    @location(0) placement: vec4<f32>,
    // Rotation, pivot and seed.
    @location(1) pose: vec4<f32>,
    @location(2) uv_rect: vec4<f32>,
    @location(3) tint: vec4<f32>,
    // Amount, edge width and noise scale.
    @location(4) burn: vec3<f32>,
    @location(5) edge_color: vec3<f32>,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) noise_position: vec2<f32>,
    @location(2) @interpolate(flat) tint: vec4<f32>,
    @location(3) @interpolate(flat) edge_color: vec3<f32>,
    // The threshold, and one over the edge's width.
    @location(4) @interpolate(flat) front: vec2<f32>,
}

struct Single {
    placement: vec4<f32>,
    pose: vec4<f32>,
    uv_rect: vec4<f32>,
    burn: vec3<f32>,
    tint: u32,
    edge_color: vec3<f32>,
}

@group(0) @binding(0) var<uniform> camera: mat4x4<f32>;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;
@group(1) @binding(0) var<uniform> single: Single;

@vertex
fn instanced(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    return place(index, sprite);
}

@vertex
fn one_by_one(@builtin(vertex_index) index: u32) -> Varyings {
    let sprite = Instance(
        single.placement,
        single.pose,
        single.uv_rect,
        unpack4x8unorm(single.tint),
        single.burn,
        single.edge_color,
    );
    return place(index, sprite);
}

fn place(index: u32, sprite: Instance) -> Varyings {
    let corner = vec2(f32(index & 1u), f32(1u - (index >> 1u)));
    let local = (corner - sprite.pose.yz) * sprite.placement.zw;
    let axis = vec2(cos(sprite.pose.x), sin(sprite.pose.x));
    let world = sprite.placement.xy + local.x * axis + local.y * vec2(-axis.y, axis.x);
    return Varyings(
        camera * vec4(world, 0.0, 1.0),
        sprite.uv_rect.xy + corner * sprite.uv_rect.zw,
        vec2(corner.x, 1.0 - corner.y) * sprite.burn.z + 64.0 * sprite.pose.w,
        sprite.tint,
        sprite.edge_color,
        vec2(mix(-0.1 - sprite.burn.y, 1.0, sprite.burn.x), 1.0 / max(sprite.burn.y, 1e-4)),
    );
}

fn value_noise(position: vec2<f32>) -> f32 {
    let cell = floor(position);
    let local = position - cell;
    let stride = vec2(0x8da6b343u, 0xd8163841u);
    let near = vec2<u32>(vec2<i32>(cell)) * stride + 0x51ed270bu;
    let far = near + stride;
    let keys = vec4(near.x, far.x, near.x, far.x) ^ vec4(near.yy, far.yy);
    let hashes = (keys ^ (keys >> vec4(15u))) * 0x9c8f2d35u;
    let corners = vec4<f32>(hashes >> vec4(8u)) * (1.0 / 16777216.0);
    let weight = local * local * (3.0 - 2.0 * local);
    let rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

@fragment
fn dissolve(in: Varyings) -> @location(0) vec4<f32> {
    let sprite = textureSample(atlas, atlas_sampler, in.uv);
    let field = 0.7 * value_noise(in.noise_position)
        + 0.3 * value_noise(in.noise_position * 2.6 + 17.0);
    let ahead = field - in.front.x;
    let keep = saturate(ahead / clamp(fwidth(field), 1e-4, 0.1));
    let heat = saturate(1.0 - ahead * in.front.y);
    let ember = in.edge_color + 0.7 * heat * heat * heat;
    return vec4(mix(sprite.rgb, ember, min(1.8 * heat, 1.0)), sprite.a * keep) * in.tint;
}
