// Sends rings out from a point, as on water.
#include <spritefx/frame.glsl>

uniform vec2 uCenter;      // @param 0.0..1.0 = 0.5 "Centre"
uniform float uHeight;     // @param 0.0..32.0 = 1.6 "Height"
uniform float uWavelength; // @param 2.0..256.0 = 16.0 log "Wavelength"
uniform float uSpeed;      // @param -8.0..8.0 = 1.2 "Rings each second"
uniform float uFalloff;    // @param 0.0..4.0 = 1.3 "Falloff"
// @padding uHeight
// @rest uHeight == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 outward = fragCoord - uCenter * iResolution.xy;
    float radius = length(outward), way = uFalloff * radius / (0.5 * length(iResolution.xy));
    float height = uHeight * exp(-way * way);
    float phase = TAU * (radius / uWavelength - iTime * uSpeed);
    vec2 slope = outward / max(radius, 0.5 * uWavelength) * sin(phase);
    vec4 color = texelAt(fragCoord + slope * height);

    // The slopes that face the top left catch the light.
    float light = dot(slope, vec2(-0.6, 0.8)) * min(2.0 * height / uWavelength, 0.25);
    fragColor = vec4(color.rgb * (1.0 + light) + 2.0 * light * max(light, 0.0), color.a);
}
