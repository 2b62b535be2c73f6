// Streaks the picture away from a point, or round it.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uZoom;  // @param 0.0..1.0 = 0.3 "Zoom"
uniform float uSpin;  // @param 0.0..90.0 = 0.0 "Spin, in degrees"
uniform vec2 uCenter; // @param 0.0..1.0 = 0.5 "Centre"
uniform float uClear; // @param 0.0..0.9 = 0.15 "Radius that stays sharp"
#define CORNER (max(uCenter, 1.0 - uCenter) * iResolution.xy)
// @padding uZoom * CORNER + (1.0 + uZoom) * min(uSpin / 114.0, 1.0) * length(CORNER)
// @rest uZoom == 0.0 && uSpin == 0.0

const int READS = 24;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = uCenter * iResolution.xy, outward = fragCoord - center;
    float radius = length(outward) / length(CORNER);
    float share = smoothstep(0.5 * uClear, 1.5 * uClear + 1e-3, radius);
    float path = share * length(outward) * (uZoom + radians(uSpin));
    float start = firstRead(fragCoord, path / float(READS));
    vec4 sum = vec4(0.0);
    for (int index = 0; index < READS; index++) {
        float way = (float(index) + start) / float(READS);
        vec2 turned = inAxes(outward, heading(uSpin * share * (way - 0.5)));
        sum += premultiply(texelAt(center + turned / (1.0 + uZoom * share * way * way)));
    }
    vec4 sharp = texelAt(fragCoord);
    fragColor = path > 0.0 ? unpremultiply(sum / float(READS)) : sharp;
}
