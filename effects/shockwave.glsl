// Bends the picture along one ring that bursts from a point.
#include <spritefx/frame.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.3 "Progress"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre"
uniform float uWidth;    // @param 0.02..0.5 = 0.14 "Width"
uniform float uStrength; // @param 0.0..0.2 = 0.08 "Strength"
// @padding uStrength * iResolution.y
// @rest uProgress == 0.0 || uProgress == 1.0 || uStrength == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = (fragCoord - uCenter * iResolution.xy) / iResolution.y;
    float radius = length(outward);
    float across = clamp((radius - uProgress * length(iResolution.xy) / iResolution.y * 0.7) / uWidth, -1.0, 1.0);
    float ring = (1.0 - across * across) * (1.0 - uProgress) * min(8.0 * uProgress, 1.0);
    vec4 color = texelAt(fragCoord - outward / max(radius, 1e-4) * ring * uStrength * iResolution.y);
    fragColor = vec4(color.rgb + 3.0 * uStrength * ring * ring, color.a);
}
