// A scene transition: fades to channel 1, or with none to a colour. It can dip and zoom.
#include <spritefx/blend.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/optional.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.4 "Progress"
uniform float uDip;      // @param 0.0..1.0 = 0.0 "Dip to the colour half way"
uniform float uZoom;     // @param 0.0..2.0 = 0.0 "Zoom"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre of the zoom"
uniform vec4 uColor;     // @param 0.0..1.0 = #000000 "Colour"
// @rest uProgress == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // One scene zooms in from its own size, and the other out to it.
    vec2 center = mix(iBounds.xy, iBounds.zw, uCenter), ways = vec2(uProgress, 1.0 - uProgress);
    vec2 pulls = 1.0 - 1.0 / (1.0 + uZoom * ways * ways);
    vec4 from = texelAt(mix(fragCoord, center, pulls.x));
    vec4 to = nextScene(mix(fragCoord, center, pulls.y), iBounds, uColor);

    // The deeper the dip, the more of the change it hides.
    float change = clamp((uProgress - 0.5) / max(1.0 - uDip, 1e-3) + 0.5, 0.0, 1.0);
    float dip = uDip * (1.0 - abs(2.0 * uProgress - 1.0));
    fragColor = mixColors(mixColors(from, to, change), uColor, dip);
}
