// What all kernels share. `mod.rs` declares READS_PICTURE and IS_MIRRORED first, and says what the
// members of an instance mean.

@group(0) @binding(0) var bilinear: sampler;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) @interpolate(flat, either) source: vec4<f32>,
    // The offset and the scale from `pixel` to a position in the source's rectangle.
    @location(1) @interpolate(flat, either) mapping: vec4<f32>,
    // The source's layer, the reach and the standard deviation.
    @location(2) @interpolate(flat, either) settings: vec3<f32>,
}

@vertex
fn rectangle(
    @builtin(vertex_index) index: u32,
    @location(0) written: vec4<f32>,
    @location(1) source: vec4<f32>,
    @location(2) mapping: vec4<f32>,
    @location(3) target_size: vec2<f32>,
    @location(4) settings: vec3<f32>,
) -> Fragment {
    let pixel = written.xy + vec2<f32>(vec2(index & 1u, index >> 1u)) * written.zw;
    let clip = (pixel / target_size * 2.0 - 1.0) * vec2(1.0, -1.0);
    let offset = mapping.xy - written.xy * mapping.zw;
    return Fragment(vec4(clip, 0.0, 1.0), source, vec4(offset, mapping.zw), settings);
}

// In texels from the top left corner of the source's rectangle, as all positions are.
fn source_position(in: Fragment) -> vec2<f32> {
    return in.mapping.xy + in.pixel.xy * in.mapping.zw;
}

// The nearest position at which a read takes nothing from beyond the source's rectangle, from the
// corner of the whole texture.
fn confine(in: Fragment, position: vec2<f32>) -> vec2<f32> {
    return in.source.xy + clamp(position, vec2(0.5), in.source.zw - 0.5);
}

// How much of a bilinear read falls on the source's rectangle.
fn share_inside(in: Fragment, position: vec2<f32>) -> f32 {
    let shares = saturate(min(position, in.source.zw - position) + 0.5);
    return shares.x * shares.y;
}

