// Adds a moving spark to a faded, rising copy of its own last frame.
// @channel0 A
#include <spritefx/color.glsl>

uniform float uKeep; // @param 0.8..1.0 = 0.985 "Share kept each frame"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 spark = iResolution.xy * (0.5 + 0.36 * vec2(sin(2.3 * iTime), sin(3.7 * iTime + 1.0)));
    float light = exp(-distance(fragCoord, spark) * 70.0 / iResolution.y);
    vec3 before = texture(iChannel0, (fragCoord - vec2(0.0, 0.35)) / iResolution.xy).rgb;
    fragColor = vec4(before * uKeep + 3.0 * light * hsvToRgb(vec3(0.25 * iTime, 0.8, 1.0)), 1.0);
}
