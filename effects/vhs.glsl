// Plays the picture from a worn video tape: bleeding colour, shaky lines, snow and bad tracking.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;   // @param 0.0..1.0 = 1.0 "Amount"
uniform float uBleed;    // @param 0.0..0.12 = 0.035 "Colour bleed"
uniform float uShake;    // @param 0.0..0.03 = 0.004 "Shake"
uniform float uTracking; // @param 0.0..1.0 = 0.5 "Tracking error"
uniform float uSnow;     // @param 0.0..1.0 = 0.3 "Snow"
uniform float uWear;     // @param 0.0..1.0 = 0.5 "Washed-out colour"
// @padding vec2(uBleed + uShake + TEAR * uTracking, 0.0) * FRAME_SIZE
// @rest uAmount == 0.0

#define TEAR 0.1
const float MAX_LINES = 240.0, FIELDS_EACH_SECOND = 30.0;
const int READS = 6;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float time = iTime + 64.0 * iSeed, field = floor(time * FIELDS_EACH_SECOND);
    float height = (fragCoord.y - iBounds.y) / (iBounds.w - iBounds.y);
    vec2 grain = fragCoord / max(round(iResolution.y / MAX_LINES), 1.0);
    float line = floor(grain.y);
    vec4 random = hash4(ivec2(line, field));

    // A band of damage rolls down, and the heads change over in the last few lines.
    float band = 1.0 - smoothstep(0.0, 0.06, abs(fract(height + 0.15 * time + 0.15) - 0.5));
    float damage = uTracking * max(band, 1.0 - smoothstep(0.0, 0.035, height));
    float shake = random.x + valueNoise(vec2(9.0 * height, 6.0 * time)) - 1.0;
    float shift = uShake * shake - TEAR * damage * mix(0.3, 1.0, random.y);
    vec2 position = fragCoord + vec2(shift * uAmount * FRAME_SIZE, 0.0);

    // Tape holds colour far less sharply than brightness, and late.
    vec4 sharp = texelAt(position), smear = vec4(0.0), soft = premultiply(sharp);
    for (int index = 0; index < READS; index++) {
        float way = (float(index) + 0.5) / float(READS);
        vec4 texel = premultiply(texelAt(position - vec2(way * uBleed * FRAME_SIZE, 0.0)));
        smear += texel / float(READS);
        if (index == 0) soft = 0.5 * (soft + texel);
    }
    float alpha = max(soft.a, 0.5 * smear.a), bright = luma(soft.rgb);
    vec3 color = (bright + (smear.rgb - luma(smear.rgb)) * (1.0 - 0.4 * uWear)) / max(alpha, 1e-6);
    color = mix(color, color * vec3(0.86, 0.84, 0.76) + vec3(0.1, 0.09, 0.15), uWear);

    vec2 seeds = vec2(512.0 * random.z, line);
    color += 0.3 * uSnow * (valueNoise(vec2(0.5 * grain.x, 0.0) + seeds) - 0.5);
    float dropout = valueNoise(vec2(0.12 * grain.x, 0.0) + seeds.yx);
    color += smoothstep(0.0, 0.15, dropout - 1.0 + 0.6 * damage + 0.06 * uSnow * random.w);
    fragColor = mixColors(sharp, vec4(clamp(color, 0.0, 1.0), alpha), uAmount);
}
