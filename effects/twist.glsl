// Swirls the picture round a point.
#include <spritefx/frame.glsl>

uniform float uAngle;  // @param -720.0..720.0 = 120.0 step 1 "Angle, in degrees"
uniform float uRadius; // @param 0.01..1.0 = 0.5 "Radius"
uniform vec2 uCenter;  // @param 0.0..1.0 = 0.5 "Centre"
// @padding uRadius * min(iResolution.x, iResolution.y) - min(uCenter, 1.0 - uCenter) * iResolution.xy
// @rest uAngle == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = uCenter * iResolution.xy, outward = fragCoord - center;
    float inside = max(1.0 - length(outward) / (uRadius * min(iResolution.x, iResolution.y)), 0.0);
    float angle = radians(uAngle) * inside * inside;
    fragColor = texelAt(center + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * outward);
}
