// Draws shafts of light from the bright parts of the picture, away from a point.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uStrength;  // @param 0.0..4.0 = 1.4 "Strength"
uniform vec2 uCenter;     // @param -0.5..1.5 = 0.5, 0.62 "Source"
uniform float uLength;    // @param 0.05..1.0 = 0.8 "Length"
uniform float uThreshold; // @param 0.0..1.0 = 0.6 "Threshold"
uniform vec3 uColor;      // @param 0.0..1.0 = #ffe9b8 "Colour"
uniform float uShafts;    // @param 0.0..1.0 = 0.7 "Break into shafts"
uniform float uSpeed;     // @param 0.0..4.0 = 0.6 "Speed of the shafts"
// @padding uLength * FRAME_SIZE
// @rest uStrength == 0.0

const int READS = 32;
// About how many shafts there are in a radian.
const float SHAFTS = 5.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 toSource = uCenter * iResolution.xy - fragCoord;
    float radius = max(length(toSource), 1e-3), reach = uLength * FRAME_SIZE;
    vec2 direction = toSource / radius;
    float path = min(radius, reach);
    float start = firstRead(fragCoord, path / float(READS));
    vec3 light = vec3(0.0);
    for (int index = 0; index < READS; index++) {
        float way = path * (float(index) + start) / float(READS);
        vec3 color = premultiply(texelAt(fragCoord + direction * way)).rgb;
        float bright = smoothstep(uThreshold - 0.15, uThreshold + 0.15, luma(color));
        light += color * bright * (1.0 - way / reach);
    }
    float time = uSpeed * iTime + 64.0 * iSeed;
    vec2 around = SHAFTS * direction;
    float shaft = valueNoise(around + time) + valueNoise(2.3 * around - time);
    light *= uColor * (uStrength / float(READS)) * mix(1.0, shaft * shaft, uShafts);

    // What is bright already gains less, so that the source keeps its detail.
    vec4 sprite = texelAt(fragCoord);
    fragColor = addLight(sprite, (1.0 - exp(-light)) * (1.0 - 0.7 * sprite.a * luma(sprite.rgb)));
}
