// Blurs the picture, with no dark fringe at clear edges.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uRadius;      // @param 0.0..128.0 = 2.0 "Radius"
uniform sampler2D uBlurred; // @blur uRadius
// @padding 1.5 * uRadius
// @rest uRadius == 0.0

// A blur of less than this radius changes no texel, but it is smooth between them. It fades in, so
// that magnified pixel art does not jump from sharp to smooth.
const float FADE_IN = 0.5;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texture(uBlurred, fragCoord / iResolution.xy);
    if (uRadius < FADE_IN) {
        vec4 sharp = texelAt(fragCoord);
        vec4 faded = mix(premultiply(sharp), premultiply(fragColor), uRadius / FADE_IN);
        fragColor = uRadius > 0.0 ? unpremultiply(faded) : sharp;
    }
}
