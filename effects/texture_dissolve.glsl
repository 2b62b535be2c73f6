// Dissolves the sprite in the order of a pattern, from dark to light. With none, it flakes away.
#include <spritefx/burn.glsl>
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>

uniform sampler2D uPattern; // @texture "Pattern" repeat optional
uniform float uAmount;      // @param 0.0..1.0 = 0.35 "Dissolve amount"
uniform float uTiles;       // @param 0.25..8.0 = 1.0 log "Copies across the frame"
uniform bool uInvert;       // @param = false "From light to dark"
uniform float uSoftness;    // @param 0.0..1.0 = 0.0 "Softness"
uniform float uEdgeWidth;   // @param 0.0..0.5 = 0.1 "Edge width"
uniform vec3 uEdgeColor;    // @param 0.0..1.0 = 0.25, 0.7, 1.0 color "Edge colour"
// @rest uAmount == 0.0

const float FLAKES = 7.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy * uTiles;
    float field = luma(texture(uPattern, uv).rgb);
    if (!isSet(uPattern)) {
        // Cracks open first, and then each flake shrinks at its own pace.
        Cell flake = cellAt(uv * iResolution.xy * (FLAKES / FRAME_SIZE) + 64.0 * iSeed, 0.0);
        field = (1.0 - exp(-3.0 * flake.inside)) * mix(0.95, 1.25, flake.random.z);
    }
    field = clamp(uInvert ? 1.0 - field : field, 0.0, 1.0);

    float ahead = field - burnFront(mix(-uSoftness, 1.0, uAmount), uAmount);
    float sharpness = rimSharpness(uEdgeWidth, uAmount);
    fragColor = burn(texelAt(fragCoord), ahead, fwidth(field), sharpness, uEdgeColor);
    if (uSoftness > 0.0) fragColor.a *= smoothstep(0.0, uSoftness, ahead);
}
