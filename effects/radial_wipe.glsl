// Wipes the sprite away like the hand of a clock: a cooldown.
#include <spritefx/frame.glsl>

uniform float uAmount;   // @param 0.0..1.0 = 0.35 "Amount"
uniform float uStart;    // @param -180.0..180.0 = 0.0 step 1 "Start, in degrees from the top"
uniform bool uClockwise; // @param = true "Clockwise"
uniform float uRemains;  // @param 0.0..1.0 = 0.2 "Opacity of the wiped part"
// @rest uAmount == 0.0 || uRemains == 1.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 outward = fragCoord - 0.5 * iResolution.xy;
    float angle = atan(outward.x, outward.y + 1e-6) - radians(uStart);
    float turn = fract((uClockwise ? angle : -angle) / TAU);
    float pixel = min(length(fwidth(fragCoord)) / (TAU * max(length(outward), 1e-3)), 0.1);
    float keep = clamp((turn - mix(-pixel, 1.0, uAmount)) / pixel, 0.0, 1.0);
    fragColor = vec4(sprite.rgb, sprite.a * mix(uRemains, 1.0, keep));
}
