// Bends the sprite in the wind, rooted at its bottom edge, as grass and trees are.
#include <spritefx/frame.glsl>

uniform float uAmount;    // @param 0.0..32.0 = 3.0 "Swing at the top"
uniform float uLean;      // @param -32.0..32.0 = 0.0 "Lean at the top"
uniform float uSpeed;     // @param 0.0..4.0 = 0.5 "Swings each second"
uniform float uStiffness; // @param 1.0..4.0 = 2.0 "Stiffness of the stem"
uniform float uSpacing;   // @param 1.0..4096.0 = 512.0 log "Distance between gusts"
uniform vec2 uWorld;      // @input world_position
uniform vec2 uFlipped;    // @input flipped
// @vertex bend 1x8
// @travel uAmount + abs(uLean)
// @rest uAmount == 0.0 && uLean == 0.0

vec2 bend(vec2 position) {
    // Gusts cross the world, so neighbours bend together and tiles stay joined.
    float phase = TAU * (iTime * uSpeed - uWorld.x / uSpacing + 0.25 * iSeed);
    float wind = uLean + uAmount * (0.75 * sin(phase - 1.0) + 0.25 * sin(2.3 * phase));
    float height = clamp(position.y, 0.0, iResolution.y);
    float aside = wind * pow(max(height / iResolution.y, 1e-9), uStiffness);

    // The stem keeps its length, so its tip drops as it bends.
    float drop = min(0.5 * aside * aside / max(height, 1.0), 0.5 * min(height, abs(aside)));
    return position + vec2(aside * (1.0 - 2.0 * uFlipped.x), -drop);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelAt(fragCoord);
}
