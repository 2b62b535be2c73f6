// Bends the picture along one ring that bursts from a point.
#include <spritefx/geometry.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.4 "Progress"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre"
uniform float uWidth;    // @param 0.02..0.5 = 0.14 "Width"
uniform float uStrength; // @param 0.0..0.2 = 0.08 "Strength"
// @padding uStrength * iResolution.y
// @rest uProgress == 0.0 || uProgress == 1.0 || uStrength == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = uCenter * iResolution.xy, outward = (fragCoord - center) / iResolution.y;
    float radius = length(outward);
    float front = uProgress * farthest(center, vec4(0.0, 0.0, iResolution.xy)) / iResolution.y;
    float way = clamp((radius - front) / uWidth, -1.0, 1.0);
    float ring = (1.0 - way * way) * (1.0 - uProgress) * min(8.0 * uProgress, 1.0);
    vec2 push = outward / max(radius, 1e-4) * ring * uStrength * iResolution.y;
    vec4 color = texelAt(fragCoord - push);
    fragColor = vec4(color.rgb + 3.0 * uStrength * ring * ring, color.a);
}
