// Burns the sprite away along a noise pattern, with a glowing rim.
#include <spritefx/burn.glsl>

uniform float uAmount;     // @param 0.0..1.0 = 0.45 "Dissolve amount"
uniform float uEdgeWidth;  // @param 0.0..0.5 = 0.12 "Edge width"
uniform vec3 uEdgeColor;   // @param 0.0..1.0 = 1.0, 0.5, 0.12 color "Edge colour"
uniform float uNoiseScale; // @param 1.0..32.0 = 6.0 log "Noise scale"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    float field = burnNoise(fragCoord * (uNoiseScale / iResolution.y) + 64.0 * iSeed);
    float sharpness = rimSharpness(uEdgeWidth, uAmount);
    fragColor = burn(sprite, field - burnLevel(uAmount), fwidth(field), sharpness, uEdgeColor);
}
