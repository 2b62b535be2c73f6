// Pulls red and blue apart, as a cheap lens does.
#include <spritefx/blend.glsl>
#include <spritefx/frame.glsl>

uniform float uDistance; // @param 0.0..16.0 = 1.0 "Distance"
uniform int uDirection;  // @param horizontal|vertical|radial = horizontal "Direction"
// @padding 2.0 * uDistance
// @rest uDistance == 0.0

const int MAX_STEPS = 8;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = clamp(2.0 * fragCoord / iResolution.xy - 1.0, -1.0, 1.0);
    vec2 axis = uDirection == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 split = uDistance * (uDirection == 2 ? 2.0 * outward : axis);

    // The spectrum is spread over the whole way, so that an edge gets a fringe and not a copy.
    float steps = clamp(ceil(uDistance), 1.0, float(MAX_STEPS));
    vec4 middle = texelAt(fragCoord);
    vec4 red = vec4(0.0), green = premultiply(middle), blue = vec4(0.0);
    for (int index = 1; index <= MAX_STEPS; index++) {
        if (float(index) > steps) break;
        float way = float(index) / steps;
        vec4 ahead = premultiply(texelAt(fragCoord + way * split));
        vec4 behind = premultiply(texelAt(fragCoord - way * split));
        red += way * ahead;
        green += (1.0 - way) * (ahead + behind);
        blue += way * behind;
    }
    float side = 2.0 / (steps + 1.0);
    fragColor = uDistance > 0.0 ? joinChannels(red * side, green / steps, blue * side) : middle;
}
