// Projects the sprite as a flickering, scanned hologram.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/noise.glsl>

uniform vec3 uColor;    // @param 0.0..1.0 = #4de1ff "Colour"
uniform float uOpacity; // @param 0.0..1.0 = 0.9 "Opacity"
uniform float uSpacing; // @param 1.0..16.0 = 2.0 "Line spacing"
uniform float uWobble;  // @param 0.0..4.0 = 1.0 "Wobble"
uniform float uFlicker; // @param 0.0..1.0 = 0.2 "Flicker"
// @padding vec2(uWobble, 0.0)

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float time = iTime + 64.0 * iSeed;
    float sway = 2.0 * valueNoise(vec2(fragCoord.y * 0.2, time * 4.0)) - 1.0;
    vec4 sprite = texelAt(fragCoord + vec2(sway * uWobble, 0.0));
    float lines = 0.72 + 0.28 * sin(TAU * (fragCoord.y / uSpacing - time));
    float sweep = pow(fract(fragCoord.y / iResolution.y - 0.4 * time), 8.0);
    float flicker = 1.0 - uFlicker * hash(ivec2(time * 20.0, 0));
    vec3 color = uColor * (0.45 + luma(sprite.rgb)) + 0.35 * sweep;
    fragColor = vec4(color, sprite.a * uOpacity * lines * flicker);
}
