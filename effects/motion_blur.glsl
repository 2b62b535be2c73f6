// Smears the picture along its motion, or leaves it sharp with a trail behind.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uLength; // @param 0.0..1.0 = 0.2 "Length"
uniform float uAngle;  // @param -180.0..180.0 = 0.0 step 1 "Direction of travel, in degrees"
uniform float uTrail;  // @param 0.0..1.0 = 0.6 "From an even smear to a trail"
#define AXES abs(vec2(cos(radians(uAngle)), sin(radians(uAngle))))
// @padding 0.5 * (1.0 + uTrail) * uLength * FRAME_SIZE * AXES
// @rest uLength == 0.0

const int MAX_READS = 32;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 path = heading(uAngle) * (uLength * FRAME_SIZE);
    float count = clamp(ceil(length(path)), 8.0, float(MAX_READS));
    float start = firstRead(fragCoord, length(path) / count);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int index = 0; index < MAX_READS; index++) {
        if (float(index) >= count) break;
        float way = (float(index) + start) / count, weight = 1.0 - uTrail * way;
        sum += weight * premultiply(texelAt(fragCoord + path * (way - 0.5 * (1.0 - uTrail))));
        total += weight;
    }
    vec4 sharp = texelAt(fragCoord), smear = unpremultiply(sum / total);
    // The sharp sprite hides its own trail only as far as it is the more opaque.
    float cover = uTrail * sharp.a / max(max(sharp.a, smear.a), 1e-6);
    fragColor = uLength > 0.0 ? mixColors(smear, sharp, cover) : sharp;
}
