// Makes lines boil, as if each frame of a cartoon were drawn again by hand.
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uAmount; // @param 0.0..0.06 = 0.016 "Amount"
uniform float uScale;  // @param 1.0..48.0 = 7.0 log "Kinks across the picture"
uniform float uRate;   // @param 0.0..24.0 = 6.0 "Drawings each second"
uniform int uDrawings; // @param 2..8 = 3 "Drawings in the loop"
// On small art a share of the frame would move no whole texel.
#define REACH (uAmount * max(FRAME_SIZE, 64.0))
// @padding REACH
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float drawing = floor(mod(floor(iTime * uRate + 8.0 * iSeed) + 0.5, float(uDrawings)));
    vec2 position = fragCoord * (uScale / FRAME_SIZE) + 64.0 * iSeed + 23.7 * drawing;
    vec2 push = 0.75 * drift(position) + 0.25 * drift(2.7 * position);
    fragColor = texelAt(fragCoord + push * REACH);
}
