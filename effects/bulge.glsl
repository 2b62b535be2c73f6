// Swells the picture round a point, as a lens does, or pinches it.
#include <spritefx/geometry.glsl>

uniform float uStrength; // @param -1.0..1.0 = 0.55 "Pinch to bulge"
uniform float uRadius;   // @param 0.05..1.0 = 0.5 "Radius"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre"
// @padding uRadius * FRAME_SIZE - min(uCenter, 1.0 - uCenter) * iResolution.xy
// @rest uStrength == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = fragCoord - uCenter * iResolution.xy;
    float way = length(outward) / (uRadius * FRAME_SIZE), inside = max(1.0 - way * way, 0.0);
    // These are the most that each way can take without folding the picture.
    float strength = uStrength * (uStrength > 0.0 ? 0.85 : 1.15);
    fragColor = texelAt(fragCoord - outward * (strength * inside * inside));
}
