// The smooth picture that the gallery's full-screen effects are shown on.
#include <spritefx/noise.glsl>

uniform float uNight; // @param 0.0..1.0 = 0.0

const vec2 SUN = vec2(0.0, 0.62);
const int RIDGES = 4;

float cover(float inside) {
    return clamp(inside * iResolution.y + 0.5, 0.0, 1.0);
}

// How far inside a pine this point is, in a row of them that stands on `ground`.
float pine(vec2 point, float ground, float spacing, int row) {
    float column = floor(point.x / spacing);
    vec4 random = hash4(ivec2(column, row));
    float aside = abs(point.x - (column + 0.5) * spacing);
    float below = (ground - point.y) / spacing + 0.9 + 1.5 * random.x;
    float width = spacing * min(0.16 * below + 0.14 * fract(2.6 * below) * min(below, 1.0), 0.48);
    return random.y < 0.62 ? width - aside : -1.0;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 point = (fragCoord - vec2(0.5 * iResolution.x, 0.0)) / iResolution.y;
    vec3 horizon = mix(vec3(1.0, 0.72, 0.45), vec3(0.25, 0.35, 0.6), uNight);
    vec3 zenith = mix(vec3(0.25, 0.45, 0.8), vec3(0.03, 0.04, 0.16), uNight);
    vec3 forest = mix(vec3(0.05, 0.26, 0.2), vec3(0.02, 0.05, 0.12), uNight);
    vec3 color = mix(horizon, zenith, smoothstep(0.4, 1.05, point.y));
    float fromSun = distance(point, SUN);
    color += (1.0 - 0.6 * uNight) * vec3(0.4, 0.3, 0.12) * exp(-7.0 * fromSun);
    color = mix(color, vec3(1.0, 0.98, 0.88), cover(0.085 - fromSun));
    color += uNight * step(0.996, hash(ivec2(fragCoord)));

    for (int ridge = 0; ridge < RIDGES; ridge++) {
        float near = float(ridge) / float(RIDGES - 1), x = point.x + 7.3 * float(ridge);
        float ground = 0.42 - 0.36 * near + (0.22 - 0.14 * near) * valueNoise(vec2(3.5 * x, 2.0))
                     + 0.03 * (1.0 - near) * valueNoise(vec2(14.0 * x, 5.0));
        float inside = ground - point.y;
        if (ridge > 0) inside = max(inside, pine(vec2(x, point.y), ground, 0.2 * near, ridge));
        vec3 haze = mix(horizon, zenith, 0.6);
        color = mix(color, mix(haze, forest, 0.2 + 0.8 * near), cover(inside));
    }
    fragColor = vec4(color, 1.0);
}
