@group(0) @binding(0) var source: texture_2d<f32>;

struct Varyings {
    @builtin(position) pixel: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2<f32>(vec2(index & 1u, index >> 1u)) * 2.0;
    return Varyings(vec4(corner * 2.0 - 1.0, 0.0, 1.0), vec2(corner.x, 1.0 - corner.y));
}

// A bilinear read at a position in texels, by hand, because a float format may not be filterable.
fn read(position: vec2<f32>) -> vec4<f32> {
    let from_center = max(position - 0.5, vec2(0.0));
    let last = vec2<i32>(textureDimensions(source)) - 1;
    let near = min(vec2<i32>(from_center), last);
    let far = min(near + 1, last);
    let weight = fract(from_center);
    let top_left = textureLoad(source, near, 0);
    let top_right = textureLoad(source, vec2(far.x, near.y), 0);
    let bottom_left = textureLoad(source, vec2(near.x, far.y), 0);
    let bottom_right = textureLoad(source, far, 0);
    let top = mix(top_left, top_right, weight.x);
    return mix(top, mix(bottom_left, bottom_right, weight.x), weight.y);
}

// The target's size is known here, so the weights need not suffer the rounding of `uv`.
@fragment
fn halve(in: Varyings) -> @location(0) vec4<f32> {
    let size = textureDimensions(source);
    return read(in.pixel.xy * vec2<f32>(size) / vec2<f32>(max(size / 2u, vec2(1u))));
}

@fragment
fn stretch(in: Varyings) -> @location(0) vec4<f32> {
    return read(in.uv * vec2<f32>(textureDimensions(source)));
}

@fragment
fn coverage(in: Varyings) -> @location(0) vec4<f32> {
    let first = vec2<u32>(in.pixel.xy) * vec2(32u, 1u);
    let last = textureDimensions(source) - 1u;
    var bits = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let texel = textureLoad(source, min(first + vec2(bit, 0u), last), 0);
        bits |= u32(texel.a != 0.0) << bit;
    }
    return vec4<f32>((vec4(bits) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}
