// Burns the sprite away from one side, from its middle or from its corners, along a ragged front.
#include <spritefx/burn.glsl>
#include <spritefx/geometry.glsl>

uniform float uAmount;     // @param 0.0..1.0 = 0.4 "Dissolve amount"
uniform int uFront;        // @param straight|outward|inward = straight "Front"
uniform float uAngle;      // @param -180.0..180.0 = 90.0 step 1 "Direction, in degrees"
uniform float uRoughness;  // @param 0.0..1.0 = 0.3 "Roughness"
uniform float uEdgeWidth;  // @param 0.0..0.5 = 0.07 "Edge width"
uniform vec3 uEdgeColor;   // @param 0.0..1.0 = 1.0, 0.5, 0.12 color "Edge colour"
uniform float uNoiseScale; // @param 1.0..32.0 = 8.0 log "Noise scale"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // The radius is bent so that the corners, which hold little, take little of the slider.
    float radius = length((fragCoord - iBounds.xy) / (iBounds.zw - iBounds.xy) - 0.5) * sqrt(2.0);
    float outward = 1.0 - pow(max(1.0 - radius, 0.0), 1.5);
    float straight = clamp(across(fragCoord, iBounds, heading(uAngle)), 0.0, 1.0);
    float way = uFront == 0 ? straight : uFront == 1 ? outward : 1.0 - outward;

    float noise = burnNoise(fragCoord * (uNoiseScale / iResolution.y) + 64.0 * iSeed);
    float field = mix(way, noise, uRoughness);
    float front = burnFront(mix(uAmount, burnLevel(uAmount), uRoughness), uAmount);
    float sharpness = rimSharpness(uEdgeWidth, uAmount);
    fragColor = burn(texelAt(fragCoord), field - front, fwidth(field), sharpness, uEdgeColor);
}
