// Pulls red and blue apart, as a cheap lens does.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uDistance; // @param 0.0..16.0 = 1.0 "Distance"
uniform int uDirection;  // @param horizontal|vertical|radial = horizontal "Direction"
// @padding 2.0 * uDistance
// @rest uDistance == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = clamp(2.0 * fragCoord / iResolution.xy - 1.0, -1.0, 1.0);
    vec2 split = uDistance * (uDirection == 0 ? vec2(1.0, 0.0) : uDirection == 1 ? vec2(0.0, 1.0) : 2.0 * outward);
    vec4 red = premultiply(texelAt(fragCoord + split));
    vec4 middle = texelAt(fragCoord), green = premultiply(middle);
    vec4 blue = premultiply(texelAt(fragCoord - split));
    fragColor = unpremultiply(vec4(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))));
    // At rest, a clear texel keeps its colour too.
    if (uDistance == 0.0) fragColor = middle;
}
