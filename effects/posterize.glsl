// Cuts colour down to a few levels, flat as in a poster or dithered as on an old computer.
#include <spritefx/color.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount; // @param 0.0..1.0 = 1.0 "Amount"
uniform int uLevels;   // @param 2..32 = 5 "Levels"
uniform int uOf;       // @param tones|channels = tones "Levels of"
uniform float uDither; // @param 0.0..1.0 = 0.0 "Dither"
uniform int uDotSize;  // @param 1..8 = 1 "Dot size"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    float steps = float(uLevels - 1);
    float rounding = mix(0.5, dither(ivec2(floor(fragCoord / float(uDotSize)))), uDither);
    vec3 color = floor(sprite.rgb * steps + rounding) / steps;
    if (uOf == 0) {
        // As in cel shading, the hue stays, and the darkest level is not black.
        vec3 hsv = rgbToHsv(sprite.rgb);
        float saturation = floor(hsv.y * (steps + 1.0) + rounding) / (steps + 1.0);
        float value = max(floor(hsv.z * steps + rounding), min(hsv.z * steps, 0.4)) / steps;
        color = hsvToRgb(vec3(hsv.x, saturation, value));
    }
    fragColor = vec4(mix(sprite.rgb, color, uAmount), sprite.a);
}
