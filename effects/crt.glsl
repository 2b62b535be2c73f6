// Shows the picture on a curved tube, with scanlines and a phosphor mask.
#include <spritefx/frame.glsl>

uniform float uCurvature; // @param 0.0..0.5 = 0.08 "Curvature"
uniform float uScanlines; // @param 0.0..1.0 = 0.35 "Scanlines"
uniform float uPitch;     // @param 2.0..12.0 = 3.0 "Pixels between lines"
uniform float uMask;      // @param 0.0..1.0 = 0.15 "Phosphor mask"
uniform float uVignette;  // @param 0.0..1.0 = 0.3 "Dark corners"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 flatPosition = 2.0 * fragCoord / iResolution.xy - 1.0;
    vec2 curved = flatPosition * (1.0 + uCurvature * flatPosition.yx * flatPosition.yx);
    vec4 color = texture(iChannel0, 0.5 * curved + 0.5);

    // The lines stay straight: bent, they would beat against the screen's own pixels.
    float lines = 1.0 + 0.8 * uScanlines * sin(TAU * fragCoord.y / uPitch);
    vec3 mask = 1.0 + uMask * cos(TAU * (floor(fragCoord.x) - vec3(0.0, 1.0, 2.0)) / 3.0);
    vec2 border = clamp((1.0 - abs(curved)) * 0.5 * iResolution.xy + 0.5, 0.0, 1.0);
    float corners = 1.0 - 0.5 * uVignette * dot(curved, curved);
    fragColor = vec4(color.rgb * mask * lines * corners * border.x * border.y, color.a);
}
