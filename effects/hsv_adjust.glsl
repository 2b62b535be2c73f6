// Turns the hue, and scales saturation and brightness.
#include <spritefx/color.glsl>

uniform float uHue;        // @param -180.0..180.0 = 120.0 step 1 "Hue, in degrees"
uniform float uSaturation; // @param 0.0..2.0 = 1.1 "Saturation"
uniform float uValue;      // @param 0.0..2.0 = 1.0 "Brightness"
// @rest uHue == 0.0 && uSaturation == 1.0 && uValue == 1.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    vec3 hsv = rgbToHsv(sprite.rgb);
    fragColor = vec4(hsvToRgb(vec3(hsv.x + uHue / 360.0, min(hsv.y * uSaturation, 1.0), hsv.z * uValue)), sprite.a);
}
