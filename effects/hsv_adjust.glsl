// Turns the hue, and scales saturation and brightness.
#include <spritefx/color.glsl>

uniform float uHue;        // @param -180.0..180.0 = 120.0 step 1 "Hue, in degrees"
uniform float uSaturation; // @param 0.0..2.0 = 1.1 "Saturation"
uniform float uValue;      // @param 0.0..2.0 = 1.0 "Brightness"
// @rest uHue == 0.0 && uSaturation == 1.0 && uValue == 1.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    vec3 hsv = rgbToHsv(sprite.rgb);
    float saturation = min(hsv.y * max(uSaturation, 1.0), 1.0);
    vec3 turned = hsvToRgb(vec3(hsv.x + uHue / 360.0, saturation, hsv.z));
    // HSV's own grey is the brightest channel, which would make blue as light as yellow.
    vec3 color = mix(vec3(luma(sprite.rgb)), turned, min(uSaturation, 1.0));
    fragColor = vec4(color * uValue, sprite.a);
}
