// Makes the picture shimmer, as through rising hot air.
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uStrength; // @param 0.0..0.08 = 0.024 "Strength"
uniform float uScale;    // @param 2.0..64.0 = 10.0 log "Eddies across the picture"
uniform float uSpeed;    // @param 0.0..2.0 = 0.4 "Speed"
uniform float uCooling;  // @param 0.0..1.0 = 0.6 "Fade towards the top"
// On small art a share of the frame would move no whole texel.
#define REACH (uStrength * max(FRAME_SIZE, 64.0))
// @padding REACH
// @rest uStrength == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 position = fragCoord * (uScale / FRAME_SIZE) * vec2(0.7, 1.4) + 64.0 * iSeed;
    vec2 risen = vec2(0.0, 1.4 * uScale * uSpeed * iTime);
    // Two layers at different speeds churn, where one would only slide.
    vec2 push = 0.65 * drift(position - risen) + 0.35 * drift(2.1 * position - 3.3 * risen);
    float heat = 1.0 - uCooling * smoothstep(0.0, 0.9, fragCoord.y / iResolution.y);
    fragColor = texelAt(fragCoord + push * vec2(1.0, 0.6) * (REACH * heat));
}
