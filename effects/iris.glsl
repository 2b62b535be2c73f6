// A scene transition: a shape closes on a point, and leaves channel 1, or with none a colour.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.45 "Progress"
uniform int uShape;      // @param circle|diamond|box|star = circle "Shape"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre"
uniform bool uOpens;     // @param = false "Open on the next scene instead"
uniform float uSpin;     // @param -360.0..360.0 = 0.0 step 1 "Spin, in degrees"
uniform float uSoftness; // @param 0.0..0.5 = 0.0 "Softness"
uniform vec4 uColor;     // @param 0.0..1.0 = #000000 "Colour, with no channel 1"
// @rest uProgress == 0.0

// The radius of the circle that fits in the shape whose outline runs through this point.
float sizeAt(vec2 point) {
    if (uShape == 1) return (abs(point.x) + abs(point.y)) * sqrt(0.5);
    if (uShape == 2) return max(abs(point.x), abs(point.y));
    if (uShape == 0) return length(point);
    // Folded into half of one of the five arms, whose side is a straight line.
    const float ARM = TAU / 5.0, SLANT = 1.12;
    float angle = abs(mod(atan(point.x, point.y + 1e-6) + 0.5 * ARM, ARM) - 0.5 * ARM);
    return length(point) * cos(angle - SLANT) / cos(0.5 * ARM - SLANT);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = mix(iBounds.xy, iBounds.zw, uCenter);
    float size = sizeAt(inAxes(fragCoord - center, heading(uSpin * uProgress)));

    // Fully open, it just clears the corners.
    vec2 axis = heading(uOpens ? uSpin : 0.0);
    vec4 box = iBounds - center.xyxy;
    float full = max(max(sizeAt(inAxes(box.xy, axis)), sizeAt(inAxes(box.zy, axis))),
                     max(sizeAt(inAxes(box.xw, axis)), sizeAt(inAxes(box.zw, axis))));
    if (uShape == 3) full = farthest(center, iBounds);

    float edge = max(uSoftness * full, 1.0);
    float radius = (uOpens ? uProgress : 1.0 - uProgress) * (full + edge);
    float inside = smoothstep(0.0, edge, radius - size);
    float share = uProgress > 0.0 && uProgress < 1.0 ? (uOpens ? inside : 1.0 - inside) : uProgress;
    fragColor = mixColors(texelAt(fragCoord), nextScene(fragCoord, iBounds, uColor), share);
}
