// Sends rings out from a point, as on water.
#include <spritefx/frame.glsl>

uniform vec2 uCenter;      // @param 0.0..1.0 = 0.5 "Centre"
uniform float uHeight;     // @param 0.0..16.0 = 0.9 "Height"
uniform float uWavelength; // @param 2.0..256.0 = 9.0 log "Wavelength"
uniform float uSpeed;      // @param -8.0..8.0 = 1.2 "Rings each second"
// @padding uHeight
// @rest uHeight == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = fragCoord - uCenter * iResolution.xy;
    float radius = length(outward);
    float wave = sin(TAU * (radius / uWavelength - iTime * uSpeed));
    vec4 color = texelAt(fragCoord + outward / max(radius, 0.5 * uWavelength) * wave * uHeight);
    fragColor = vec4(color.rgb * (1.0 + 0.15 * wave * min(uHeight, 1.0)), color.a);
}
