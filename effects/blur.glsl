// Blurs the picture, with no dark fringe at clear edges.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uRadius; // @param 0.0..16.0 = 2.0 "Radius"
// @padding uRadius
// @rest uRadius == 0.0

const int POINTS = 24;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sum = vec4(0.0), texel;
    float total = 0.0;
    for (int index = 0; index < POINTS; index++) {
        vec2 point = discPoint(index, POINTS);
        float weight = exp(-2.0 * dot(point, point));
        texel = texelAt(fragCoord + point * uRadius);
        sum += weight * premultiply(texel);
        total += weight;
    }
    // At rest, a clear texel keeps its colour too.
    fragColor = uRadius == 0.0 ? texel : unpremultiply(sum / total);
}
