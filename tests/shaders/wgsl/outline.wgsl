// The library's outline, from the library's helpers.
// @include <spritefx/distance.glsl>
// @include <spritefx/frame.glsl>
// @include <spritefx/underlay.glsl>

struct Line {
    color: vec4f,   // @param 0.0..1.0 = #fff3b0 "Colour"
    thickness: f32, // @param 0.0..64.0 = 1.0 step 1 "Thickness"
    corners: u32,   // @param = false "Square corners"
    _padding: vec2f,
}
// @padding thickness
// @distance line.thickness
// @rest thickness == 0.0 || color.a == 0.0

@group(0) @binding(0) var<uniform> line: Line;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = vec4(line.color.rgb, line.color.a * min(line.thickness, 1.0));
    let shape = shapeAt(position.xy, line.corners != 0);
    let alpha = min(shape.alpha, withinReach(shape.distance, max(line.thickness, 1.0)));
    return underlay(texelAt(position.xy), color, alpha);
}
