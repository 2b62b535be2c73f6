// Shows the picture on a curved tube, with scanlines and a phosphor mask.
#include <spritefx/frame.glsl>

uniform float uCurvature; // @param 0.0..0.5 = 0.08 "Curvature"
uniform float uScanlines; // @param 0.0..1.0 = 0.35 "Scanlines"
uniform float uPitch;     // @param 2.0..12.0 = 3.0 "Pixels between lines"
uniform float uMask;      // @param 0.0..1.0 = 0.15 "Phosphor mask"
uniform float uVignette;  // @param 0.0..1.0 = 0.3 "Dark corners"
// @rest uCurvature == 0.0 && uScanlines == 0.0 && uMask == 0.0 && uVignette == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 middle = 0.5 * (iBounds.xy + iBounds.zw), halfSize = iBounds.zw - middle;
    vec2 flatPosition = (fragCoord - middle) / halfSize;
    vec2 curved = flatPosition * (1.0 + uCurvature * flatPosition.yx * flatPosition.yx);
    vec4 color = texelAt(middle + curved * halfSize);

    // The lines stay straight: bent, they would beat against the screen's own pixels.
    float lines = 1.0 + 0.8 * uScanlines * sin(TAU * fragCoord.y / uPitch);
    vec3 mask = 1.0 + uMask * cos(TAU * (floor(fragCoord.x) - vec3(0.0, 1.0, 2.0)) / 3.0);
    vec2 border = clamp((1.0 - abs(curved)) * halfSize + 0.5, 0.0, 1.0);
    if (uCurvature == 0.0) border = vec2(1.0);
    float corners = 1.0 - 0.5 * uVignette * dot(curved, curved);
    fragColor = vec4(color.rgb * mask * lines * corners * border.x * border.y, color.a);
}
