// Bends and tints what is behind the sprite. The sprite gives the shape, and its red the depth.
#include <spritefx/backdrop.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/noise.glsl>

uniform float uBend;   // @param 0.0..16.0 = 3.0 "Bend, in texels"
uniform vec4 uColor;   // @param 0.0..1.0 = 0.1, 0.7, 0.95, 0.26 color "Colour"
uniform float uGlints; // @param 0.0..1.0 = 0.65 "Glints"

// Waves to a texel. They are long across, as seen from in front.
const vec2 FREQUENCY = vec2(0.07, 0.2);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 shape = texelAt(fragCoord);
    float depth = shape.r;
    vec2 position = fragCoord * FREQUENCY;
    vec2 waves = vec2(valueNoise(position + vec2(0.3, 0.7) * iTime),
                      valueNoise(1.3 * position + vec2(-0.4, 0.5) * iTime + 17.0));
    // The shallows bend nothing, so the bank never shows in the water.
    vec3 bed = behind(fragCoord, (2.0 * waves - 1.0) * uBend * min(4.0 * depth, 1.0)).rgb;
    vec3 color = mix(bed, uColor.rgb, uColor.a * (0.6 + 0.4 * depth));

    float crest = 1.0 - smoothstep(0.0, 0.07, abs(waves.x - waves.y));
    float foam = 1.0 - smoothstep(0.0, 0.04 + 0.06 * waves.x, depth);
    float light = max(crest * smoothstep(0.35, 0.7, waves.x), 0.7 * foam);
    fragColor = vec4(mix(color, vec3(0.85, 1.0, 1.0), uGlints * light), shape.a);
}
