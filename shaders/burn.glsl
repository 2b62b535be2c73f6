#include <spritefx/noise.glsl>

uniform float uAmount; // @param 0.0..1.0 = 0.45 "Amount"
uniform vec3 uRim;     // @param = #ff942e "Rim colour"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    float ahead = valueNoise(0.2 * fragCoord) + 0.1 - 1.2 * uAmount;
    fragColor = vec4(ahead < 0.1 ? uRim : sprite.rgb, sprite.a * step(0.0, ahead));
}
