// Burns the sprite away along a noise pattern, with a glowing rim.
#include <spritefx/noise.glsl>

uniform float uAmount;     // @param 0.0..1.0 = 0.45 "Dissolve amount"
uniform float uEdgeWidth;  // @param 0.0..0.5 = 0.12 "Edge width"
uniform vec3 uEdgeColor;   // @param 0.0..1.0 = 1.0, 0.5, 0.12 color "Edge colour"
uniform float uNoiseScale; // @param 1.0..32.0 = 6.0 log "Noise scale"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    vec2 position = fragCoord * (uNoiseScale / iResolution.y) + 64.0 * iSeed;
    float field = 0.7 * valueNoise(position) + 0.3 * valueNoise(position * 2.6 + 17.0);

    // The front starts a whole rim below the field and ends at its top, so 0 and 1 are exact.
    float ahead = field - mix(-0.1 - uEdgeWidth, 1.0, uAmount);
    float keep = clamp(ahead / clamp(fwidth(field), 1e-4, 0.1), 0.0, 1.0);
    float heat = clamp(1.0 - ahead * (1.0 / max(uEdgeWidth, 1e-4)), 0.0, 1.0);
    vec3 ember = uEdgeColor + 0.7 * heat * heat * heat;
    fragColor = vec4(mix(sprite.rgb, ember, min(1.8 * heat, 1.0)), sprite.a * keep);
}
