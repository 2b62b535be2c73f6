// Grades colour with sliders, and then a LUT. With none, the look is teal shadows and warm lights.
// The LUT is square tiles in rows, such as 256x16 or 512x512. In each tile red grows to the right
// and green downward, and blue grows from tile to tile.
#include <spritefx/color.glsl>
#include <spritefx/optional.glsl>

uniform sampler2D uLut;     // @texture "LUT" linear clamp optional
uniform float uLook;        // @param 0.0..1.0 = 1.0 "Share of the LUT"
uniform float uExposure;    // @param -3.0..3.0 = 0.0 "Exposure, in stops"
uniform float uContrast;    // @param 0.0..2.0 = 1.0 "Contrast"
uniform float uSaturation;  // @param 0.0..2.0 = 1.0 "Saturation"
uniform float uTemperature; // @param -1.0..1.0 = 0.0 "Cool to warm"
uniform float uTint;        // @param -1.0..1.0 = 0.0 "Green to magenta"
// @rest uLook == 0.0 && uExposure == 0.0 && uContrast == 1.0 && uSaturation == 1.0 && uTemperature == 0.0 && uTint == 0.0

const float GAMMA = 2.2;

vec3 lookUp(vec3 color) {
    vec2 size = vec2(textureSize(uLut, 0));
    float side = round(pow(size.x * size.y, 1.0 / 3.0)), columns = max(floor(size.x / side), 1.0);
    vec3 at = color * (side - 1.0);
    vec2 tiles = min(floor(at.b) + vec2(0.0, 1.0), side - 1.0);
    vec2 rows = floor((tiles + 0.5) / columns);
    vec2 u = ((tiles - rows * columns) * side + at.r + 0.5) / size.x;
    vec2 v = 1.0 - (rows * side + at.g + 0.5) / size.y;
    vec3 lower = textureLod(uLut, vec2(u.x, v.x), 0.0).rgb;
    return mix(lower, textureLod(uLut, vec2(u.y, v.y), 0.0).rgb, fract(at.b));
}

vec3 tealAndOrange(vec3 color) {
    float level = luma(color);
    vec3 shift = mix(vec3(-0.09, 0.02, 0.08), vec3(0.16, 0.0, -0.16), level);
    vec3 toned = color + shift * (1.0 - level * level * level);
    return mix(toned, smoothstep(0.0, 1.0, toned), 0.4);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    vec3 stops = uExposure + uTemperature * vec3(0.6, -0.1, -0.9) + uTint * vec3(0.4, -0.3, 0.4);
    vec3 color = (sprite.rgb * exp2(stops / GAMMA) - 0.5) * uContrast + 0.5;
    color = mix(vec3(luma(color)), color, uSaturation);
    vec3 limited = clamp(color, 0.0, 1.0);
    vec3 look = isSet(uLut) ? lookUp(limited) : tealAndOrange(limited);
    fragColor = vec4(mix(color, look, uLook), sprite.a);
}
