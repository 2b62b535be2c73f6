// Bends the sprite in the wind, anchored at one edge, as grass, trees and hanging vines are.
#include <spritefx/frame.glsl>

uniform float uAmount;    // @param 0.0..0.5 = 0.1 "Swing at the tip, in heights"
uniform float uLean;      // @param -1.0..1.0 = 0.0 "Lean at the tip, in heights"
uniform float uSpeed;     // @param 0.0..4.0 = 0.5 "Swings each second"
uniform float uStiffness; // @param 1.0..4.0 = 2.0 "Stiffness of the stem"
uniform float uSpacing;   // @param 1.0..4096.0 = 512.0 log "Distance between gusts"
uniform int uAnchor;      // @param bottom|top = bottom "Anchored edge"
uniform vec2 uWorld;      // @input world_position
uniform vec2 uFlipped;    // @input flipped
// @vertex bend 1x8
// @travel (uAmount + abs(uLean)) * iResolution.y
// @rest uAmount == 0.0 && uLean == 0.0

vec2 bend(vec2 position) {
    // Gusts cross the world, so neighbours bend together and tiles stay joined.
    float phase = TAU * (iTime * uSpeed - uWorld.x / uSpacing + 0.25 * iSeed);
    float wind = uLean + uAmount * (0.75 * sin(phase - 1.0) + 0.25 * sin(2.3 * phase));
    bool hangs = uAnchor == 1;
    float height = clamp(hangs ? iResolution.y - position.y : position.y, 0.0, iResolution.y);
    float aside = wind * iResolution.y * pow(max(height / iResolution.y, 1e-9), uStiffness);

    // The stem keeps its length, so its tip draws in as it bends.
    float drop = min(0.5 * aside * aside / max(height, 1.0), 0.5 * min(height, abs(aside)));
    return position + vec2(aside * (1.0 - 2.0 * uFlipped.x), hangs ? drop : -drop);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelAt(fragCoord);
}
