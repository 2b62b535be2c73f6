@group(0) @binding(0) var finer: texture_2d<f32>;

@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// A bilinear read of the finer level, by hand, because a float format may not be filterable.
@fragment
fn fs_main(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let size = vec2<i32>(textureDimensions(finer));
    let position = pixel.xy * vec2<f32>(size) / vec2<f32>(max(size / 2, vec2(1))) - 0.5;
    let near = vec2<i32>(position);
    let far = min(near + 1, size - 1);
    let weight = fract(position);
    let top = mix(textureLoad(finer, near, 0), textureLoad(finer, vec2(far.x, near.y), 0), weight.x);
    let bottom = mix(textureLoad(finer, vec2(near.x, far.y), 0), textureLoad(finer, far, 0), weight.x);
    return mix(top, bottom, weight.y);
}
