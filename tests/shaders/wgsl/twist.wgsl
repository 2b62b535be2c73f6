// The library's twist. Its centre counts from the bottom, as that one's does.

struct Twist {
    angle: f32,    // @param -720.0..720.0 = 120.0 step 1 "Angle, in degrees"
    radius: f32,   // @param 0.01..1.0 = 0.5 "Radius"
    center: vec2f, // @param 0.0..1.0 = 0.5 "Centre"
    size: vec2f,   // @input resolution
}
// @padding radius * min(size.x, size.y) - min(center, 1 - center) * size
// @rest angle == 0

@group(0) @binding(0) var<uniform> twist: Twist;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothing: sampler;

fn turned(offset: vec2f, angle: f32) -> vec2f {
    return mat2x2(cos(angle), -sin(angle), sin(angle), cos(angle)) * offset;
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let center = vec2(twist.center.x, 1 - twist.center.y) * twist.size;
    let outward = uv * twist.size - center;
    let inside = max(1 - length(outward) / (twist.radius * min(twist.size.x, twist.size.y)), 0);
    let at = center + turned(outward, radians(twist.angle) * inside * inside);
    return textureSample(picture, smoothing, at / twist.size);
}
