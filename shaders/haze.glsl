// Makes what is behind the sprite shimmer, as in rising heat. The sprite's alpha says how much.
#include <spritefx/backdrop.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/noise.glsl>

uniform float uBend;  // @param 0.0..16.0 = 2.0 "Bend, in texels"
uniform float uSpeed; // @param 0.0..8.0 = 2.0 "Speed"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float heat = texelAt(fragCoord).a;
    vec2 position = 0.25 * fragCoord - vec2(0.0, uSpeed * iTime);
    vec2 shimmer = 2.0 * vec2(valueNoise(position), valueNoise(position + 17.0)) - 1.0;
    fragColor = vec4(behind(fragCoord, shimmer * uBend * heat).rgb, ceil(heat));
}
