// A Gaussian blur: halve the picture a few times, then blur its rows and its columns. Every result
// is premultiplied.

const MAX_HALF_FLOAT = 65504.0;
const EXPONENT_BITS = 0x7f800000u;

// By its bits, because a compiler may assume that there is no NaN.
fn is_finite(color: vec4<f32>) -> vec4<bool> {
    return (bitcast<vec4<u32>>(color) & vec4(EXPONENT_BITS)) != vec4(EXPONENT_BITS);
}

// One texel of a picture. NaN or infinity counts as zero: it would spoil all that the blur reaches.
fn premultiplied(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    let texel = load_texel(in, position);
    let color = select(vec4(0.0), texel, is_finite(texel));
    return vec4(color.rgb, 1.0) * saturate(color.a);
}

// A bilinear read of premultiplied colour.
fn read(in: Fragment, wanted: vec2<f32>) -> vec4<f32> {
    var position = wanted;
    var share = 1.0;
    if IS_MIRRORED {
        let period = 2.0 * in.source.zw;
        position = abs(position - period * round(position / period));
    } else {
        share = share_inside(in, position);
    }
    let at = confine(in, position);
    let color = blend_texels(in, at);
    // The sampler is right unless it has blended straight colours of unequal alpha.
    if !READS_PICTURE || (color.a == 1.0 && all(is_finite(color))) {
        return color * share;
    }
    if color.a * share == 0.0 {
        return vec4(0.0);
    }
    let weight = fract(at - 0.5);
    let near = floor(at - 0.5) + 0.5;
    let far = near + ceil(weight);
    var sum = mix(premultiplied(in, near), premultiplied(in, vec2(far.x, near.y)), weight.x);
    if weight.y > 0.0 {
        let below = mix(premultiplied(in, vec2(near.x, far.y)), premultiplied(in, far), weight.x);
        sum = mix(sum, below, weight.y);
    }
    return sum * share;
}

// A sum of the largest numbers may round to infinity.
fn storable(color: vec4<f32>) -> vec4<f32> {
    return clamp(color, vec4(-MAX_HALF_FLOAT), vec4(MAX_HALF_FLOAT));
}

// Shrinks by a scale of up to 2, under a tent as wide as two of the result's texels: at a scale of
// 2 the weights are 1, 3, 3, 1. A tent keeps both the sum and the centre of a small light, where a
// box would move it in jumps. Four reads cover its 16 texels.
@fragment
fn halve(in: Fragment) -> @location(0) vec4<f32> {
    let center = source_position(in);
    let scale = in.mapping.zw;
    let first = floor(center - 1.5) + 0.5;
    let gap = center - first;
    let weight_0 = max(scale - gap, vec2(0.0));
    let weight_1 = max(scale - (gap - 1.0), vec2(1e-6));
    let weight_2 = max(scale - (2.0 - gap), vec2(1e-6));
    let weight_3 = max(scale - (3.0 - gap), vec2(0.0));
    let near = first + weight_1 / (weight_0 + weight_1);
    let far = first + 2.0 + weight_3 / (weight_2 + weight_3);
    let share = (weight_2 + weight_3) / (weight_0 + weight_1 + weight_2 + weight_3);
    let top = mix(read(in, near), read(in, vec2(far.x, near.y)), share.x);
    let bottom = mix(read(in, vec2(near.x, far.y)), read(in, far), share.x);
    return storable(mix(top, bottom, share.y));
}

// The reach is even, and each read takes two texels.
fn blur(in: Fragment, direction: vec2<f32>) -> vec4<f32> {
    let center = floor(source_position(in)) + 0.5;
    let sigma = in.settings.z;
    var sum = read(in, center);
    var total = 1.0;
    for (var near = 1.0; near < in.settings.y; near += 2.0) {
        let offsets = vec2(near, near + 1.0);
        let weights = exp(offsets * offsets * (-0.5 / (sigma * sigma)));
        let weight = weights.x + weights.y;
        let offset = direction * (near + weights.y / weight);
        sum += weight * (read(in, center - offset) + read(in, center + offset));
        total += 2.0 * weight;
    }
    return storable(sum / total);
}

@fragment
fn blur_rows(in: Fragment) -> @location(0) vec4<f32> {
    return blur(in, vec2(1.0, 0.0));
}

@fragment
fn blur_columns(in: Fragment) -> @location(0) vec4<f32> {
    return blur(in, vec2(0.0, 1.0));
}
