// A sprite renderer and five effects, written directly in WGSL. Only the amount differs between
// sprites; the other parameters are constants at the library's defaults. The atlas has clear
// gutters, so no read needs a test.
//
// `sprites.rs` adds `halo`, and a fragment entry point that calls one of the effects.

const TAU = 6.28318531;
const OUTLINE_COLOR = vec3(255.0, 243.0, 176.0) / 255.0;
const EDGE_WIDTH = 0.12;
const EDGE_COLOR = vec3(1.0, 0.5, 0.12);
const NOISE_SCALE = 6.0;
const HOLOGRAM_COLOR = vec3(77.0, 225.0, 255.0) / 255.0;
const HOLOGRAM_DEPTH = 0.03125;
const GLOW_COLOR = vec3(89.0, 217.0, 255.0) / 255.0;
const GLOW_RADIUS = 5.0;
const HASH_STRIDE = vec2(0x8da6b343u, 0xd8163841u);

struct Globals {
    // From pixels to clip space.
    scale: vec2<f32>,
    time: f32,
}

struct Instance {
    // Position, rotation and scale.
    @location(0) pose: vec4<f32>,
    @location(1) rect: vec4<u32>,
    @location(2) tint: vec4<f32>,
    // Amount and seed.
    @location(3) own: vec2<u32>,
}

// The same, as a uniform struct.
struct Single {
    pose: vec4<f32>,
    rect: vec2<u32>,
    tint: u32,
    own: u32,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) tint: vec4<f32>,
    // Each effect has its own use for these two.
    @location(2) moving: vec3<f32>,
    @location(3) @interpolate(flat) steady: f32,
    // The way to the hologram's second image.
    @location(4) @interpolate(flat) behind: vec2<f32>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;
@group(1) @binding(0) var<uniform> single: Single;

// `moving` is the position in texels from the frame's bottom left, and `steady` the amount.
fn place(index: u32, sprite: Instance, padding: vec2<f32>) -> Varyings {
    let rect = vec4<f32>(sprite.rect);
    let corner = vec2(f32(index & 1u), f32(1u - (index >> 1u)));
    let texel = corner * (rect.zw + 2.0 * padding) - padding;
    let local = (texel - 0.5 * rect.zw) * sprite.pose.w;
    let axis = vec2(cos(sprite.pose.z), sin(sprite.pose.z));
    let world = sprite.pose.xy + local.x * axis + local.y * vec2(-axis.y, axis.x);
    return Varyings(
        vec4(world * globals.scale + vec2(-1.0, 1.0), 0.0, 1.0),
        (rect.xy + texel) * TEXEL,
        sprite.tint,
        vec3(texel.x, rect.w - texel.y, 0.0),
        f32(sprite.own.x) / 65535.0,
        vec2(0.0),
    );
}

fn seed(sprite: Instance) -> f32 {
    return f32(sprite.own.y) / 65536.0;
}

fn read(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(atlas, atlas_sampler, uv, 0.0);
}

fn over(top: vec4<f32>, color: vec3<f32>, alpha: f32) -> vec4<f32> {
    let below = alpha * (1.0 - top.a);
    let total = top.a + below;
    return vec4((top.rgb * top.a + color * below) / max(total, 1e-6), total);
}

fn hash_keys(keys: vec4<u32>) -> vec4<f32> {
    let hashes = (keys ^ (keys >> vec4(15u))) * 0x9c8f2d35u;
    return vec4<f32>(hashes >> vec4(8u)) * (1.0 / 16777216.0);
}

fn value_noise(position: vec2<f32>) -> f32 {
    let cell = floor(position);
    let local = position - cell;
    let near = vec2<u32>(vec2<i32>(cell)) * HASH_STRIDE + 0x51ed270bu;
    let far = near + HASH_STRIDE;
    let corners = hash_keys(vec4(near.x, far.x, near.x, far.x) ^ vec4(near.yy, far.yy));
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

@vertex
fn plain_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    return place(index, sprite, vec2(0.0));
}

fn plain(in: Varyings) -> vec4<f32> {
    return read(in.uv);
}

@vertex
fn flash_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    return place(index, sprite, vec2(0.0));
}

fn flash(in: Varyings) -> vec4<f32> {
    let sprite = read(in.uv);
    return vec4(mix(sprite.rgb, vec3(1.0), in.steady), sprite.a);
}

@vertex
fn outline_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    return place(index, sprite, vec2(1.0));
}

// At a thickness of 1, the ring's four diagonal points fall on the texel itself.
fn outline(in: Varyings) -> vec4<f32> {
    let sprite = read(in.uv);
    let x = vec2(TEXEL.x, 0.0);
    let y = vec2(0.0, TEXEL.y);
    let across = max(read(in.uv + x).a, read(in.uv - x).a);
    let down = max(read(in.uv + y).a, read(in.uv - y).a);
    return over(sprite, OUTLINE_COLOR, max(sprite.a, max(across, down)));
}

fn place_dissolve(index: u32, sprite: Instance) -> Varyings {
    var out = place(index, sprite, vec2(0.0));
    out.moving = out.moving * (NOISE_SCALE / f32(sprite.rect.w)) + 64.0 * seed(sprite);
    let amount = out.steady;
    out.moving.z = 1.0 / max(EDGE_WIDTH * min(8.0 * amount, 1.0), 1e-4);
    out.steady = 0.5 + 0.088 * log((amount + 0.001) / (1.001 - amount));
    return out;
}

@vertex
fn dissolve_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    return place_dissolve(index, sprite);
}

@vertex
fn single_dissolve_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let rect = (single.rect.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
    let own = vec2(single.own & 0xffffu, single.own >> 16u);
    return place_dissolve(index, Instance(single.pose, rect, unpack4x8unorm(single.tint), own));
}

fn dissolve(in: Varyings) -> vec4<f32> {
    let sprite = read(in.uv);
    let field = 0.7 * even_noise(in.moving.xy) + 0.3 * value_noise(in.moving.xy * 2.6 + 17.0);
    let ahead = field - in.steady;
    let keep = saturate(ahead / clamp(fwidth(field), 1e-4, 0.1) + 0.5);
    let heat = saturate(1.0 - ahead * in.moving.z);
    let ember = EDGE_COLOR + 0.7 * heat * heat * heat;
    return vec4(mix(sprite.rgb, ember, min(1.8 * heat, 1.0)), sprite.a * keep);
}

@vertex
fn hologram_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    let depth = HOLOGRAM_DEPTH * f32(min(sprite.rect.z, sprite.rect.w));
    var out = place(index, sprite, ceil(vec2(1.0, 0.0) + depth));
    let time = globals.time + 64.0 * seed(sprite);
    let y = out.moving.y;
    let height = y / f32(sprite.rect.w);
    let key = (u32(time * 20.0) * HASH_STRIDE.x + 1u) * 0xcb1ab31fu;
    // Where the bands, the lines and the sweep are.
    out.moving = vec3(7.0 * height, (y - 0.5) * (TAU / 2.0), height - 0.4 * time);
    out.steady = time * 4.0;
    out.behind = depth * vec2(-cos(0.9 * time), 0.7) * TEXEL;
    out.tint.a *= 0.9 * (1.0 - 0.2 * hash_keys(vec4(key)).x);
    return out;
}

fn hologram(in: Varyings) -> vec4<f32> {
    let band = 2.0 * value_noise(vec2(in.moving.x, in.steady)) - 1.0;
    let uv = in.uv + vec2(band * abs(band) * TEXEL.x, 0.0);
    let sprite = read(uv);
    let more = read(uv + in.behind).a - sprite.a;
    let lines = 0.84 + 0.2 * cos(in.moving.y);
    let sweep = pow(fract(in.moving.z), 8.0);
    let shade = dot(sprite.rgb, vec3(0.299, 0.587, 0.114)) * sprite.a;
    let light = shade + max(-more, 0.0) + 0.6 * sweep + 0.15 * band;
    let color = HOLOGRAM_COLOR * (0.55 + 1.1 * light) + 0.12 * light;
    let alpha = sprite.a * min(0.55 + light, 1.2) + 0.45 * max(more, 0.0);
    return min(vec4(color, alpha * lines), vec4(1.0));
}

@vertex
fn glow_vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    var out = place(index, sprite, vec2(GLOW_RADIUS));
    out.steady = 2.0 * (1.0 + 0.2 * sin(3.0 * globals.time + TAU * seed(sprite)));
    return out;
}

fn glow(in: Varyings) -> vec4<f32> {
    return over(read(in.uv), GLOW_COLOR, min(halo(in.uv) * in.steady, 1.0));
}
