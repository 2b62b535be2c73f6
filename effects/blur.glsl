// Blurs the picture, with no dark fringe at clear edges.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uRadius; // @param 0.0..16.0 = 2.0 "Radius"
// @padding uRadius

const int POINTS = 24;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int index = 0; index < POINTS; index++) {
        vec2 point = discPoint(index, POINTS);
        float weight = exp(-2.0 * dot(point, point));
        sum += weight * premultiply(texelAt(fragCoord + point * uRadius));
        total += weight;
    }
    fragColor = unpremultiply(sum / total);
}
