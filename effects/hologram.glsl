// Projects the sprite as a flickering, scanned hologram.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;  // @param 0.0..1.0 = 1.0 "Amount"
uniform vec3 uColor;    // @param 0.0..1.0 = #4de1ff "Colour"
uniform float uOpacity; // @param 0.0..1.0 = 0.9 "Opacity"
uniform float uSpacing; // @param 1.0..16.0 = 2.0 "Line spacing"
uniform float uWobble;  // @param 0.0..16.0 = 1.0 "Wobble"
uniform float uFlicker; // @param 0.0..1.0 = 0.2 "Flicker"
uniform float uDepth;   // @param 0.0..0.125 = 0.03125 "Depth, as a share of the sprite"
// @padding vec2(uWobble, 0.0) + uDepth * FRAME_SIZE
// @rest uAmount == 0.0

// Bands of interference up the sprite.
const float BANDS = 7.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float time = iTime + 64.0 * iSeed, height = fragCoord.y / iResolution.y;
    float band = 2.0 * valueNoise(vec2(BANDS * height, 4.0 * time)) - 1.0;
    vec2 position = fragCoord + vec2(band * abs(band) * (uWobble * uAmount), 0.0);
    vec4 sprite = texelAt(position);

    // A second image swings behind the first. It shows as a dim side, and leaves a lit edge.
    float back = texelAt(position - uDepth * FRAME_SIZE * vec2(cos(0.9 * time), 0.7)).a;
    float side = max(back - sprite.a, 0.0), edge = max(sprite.a - back, 0.0);

    // The lines stand still with their crests on texels: moving, they would fall between them.
    float lines = 0.84 + 0.2 * cos((fragCoord.y - 0.5) * (TAU / uSpacing));
    float sweep = pow(fract(height - 0.4 * time), 8.0);
    float flicker = 1.0 - uFlicker * hash(ivec2(time * 20.0, 0));

    // It is made of light, so dark parts are the clearest.
    float shade = luma(sprite.rgb) * sprite.a;
    float light = shade + edge + 0.6 * sweep + 0.15 * band;
    vec3 color = uColor * (0.55 + 1.1 * light) + 0.12 * light;
    float alpha = sprite.a * min(0.55 + light, 1.2) + 0.45 * side;
    vec4 projected = min(vec4(color, alpha * lines), 1.0);
    fragColor = mix(sprite, projected * vec4(1.0, 1.0, 1.0, uOpacity * flicker), uAmount);
}
