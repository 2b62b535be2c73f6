// Surrounds the sprite with a soft, pulsing halo.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uRadius;   // @param 0.0..16.0 = 5.0 "Radius"
uniform float uStrength; // @param 0.0..4.0 = 2.0 "Strength"
uniform vec3 uColor;     // @param 0.0..1.0 = #59d9ff "Colour"
uniform float uPulse;    // @param 0.0..1.0 = 0.2 "Pulse"
// @padding uRadius
// @rest uStrength == 0.0

const int POINTS = 31;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 sum = vec2(0.0);
    for (int index = 0; index < POINTS; index++) {
        vec2 point = discPoint(index, POINTS);
        sum += (1.05 - length(point)) * vec2(texelAt(fragCoord + point * uRadius).a, 1.0);
    }
    float halo = sum.x / sum.y * uStrength * (1.0 + uPulse * sin(3.0 * iTime + TAU * iSeed));
    vec4 sprite = texelAt(fragCoord);
    fragColor = over(sprite, vec4(uColor, min(halo, 1.0)));
    // At rest, a clear texel keeps its colour too.
    if (uStrength == 0.0) fragColor = sprite;
}
