// Replaces one colour, and the shades near it, with another.
#include <spritefx/color.glsl>

uniform vec3 uFrom;       // @param 0.0..1.0 = #3f6fd8 "From"
uniform vec3 uTo;         // @param 0.0..1.0 = #e0413a "To"
uniform float uTolerance; // @param 0.0..1.0 = 0.32 "Tolerance"
uniform float uSoftness;  // @param 0.001..0.5 = 0.02 "Softness"
uniform float uAmount;    // @param 0.0..1.0 = 1.0 "Amount"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    float shade = (luma(sprite.rgb) + 0.05) / (luma(uFrom) + 0.05);
    // Brightness counts for less than hue, so that a colour's lights and shadows go with it.
    float difference = distance(sprite.rgb / shade, uFrom) * 1.5 + 0.25 * abs(log(shade));
    float match = 1.0 - smoothstep(uTolerance, uTolerance + uSoftness, difference);
    fragColor = vec4(mix(sprite.rgb, uTo * shade, match * uAmount), sprite.a);
}
