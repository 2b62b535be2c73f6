// Squashes and stretches the sprite about its feet, keeping its area: a landing, or breathing.
#include <spritefx/frame.glsl>

uniform float uStretch; // @param -1.0..1.0 = 0.0 "Squash to stretch"
uniform float uBounce;  // @param 0.0..0.5 = 0.15 "Bounce"
uniform float uRock;    // @param 0.0..0.5 = 0.0 "Rock from side to side"
uniform float uRate;    // @param 0.0..8.0 = 1.5 "Bounces each second"
uniform vec2 uAnchor;   // @param 0.0..1.0 = 0.5, 0.0 "Point that stays"
// @vertex deform
// @travel (1.3 * (abs(uStretch) + uBounce) + vec2(uRock, 0)) * max(iResolution.x, iResolution.y)
// @rest uStretch == 0.0 && uBounce == 0.0 && uRock == 0.0

vec2 deform(vec2 position) {
    float phase = TAU * (uRate * iTime + iSeed), tall = exp2(uStretch + uBounce * cos(phase));
    vec2 local = position - uAnchor * iResolution.xy;
    float lean = uRock * sin(0.5 * phase) * local.y;
    return position + local * (vec2(1.0 / tall, tall) - 1.0) + vec2(lean, 0.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelAt(fragCoord);
}
