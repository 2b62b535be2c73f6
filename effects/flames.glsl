// Sets the sprite on fire, or with other colours gives it an aura.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uAmount;   // @param 0.0..1.0 = 0.8 "Amount"
uniform float uHeight;   // @param 0.05..0.6 = 0.28 "Height"
uniform float uScale;    // @param 3.0..32.0 = 12.0 log "Tongues across the sprite"
uniform float uSpeed;    // @param 0.0..4.0 = 1.0 "Speed"
uniform vec3 uOuter;     // @param 0.0..1.0 = #f03c0a "Outer colour"
uniform vec3 uInner;     // @param 0.0..1.0 = #ffd84a "Inner colour"
uniform float uEngulf;   // @param 0.0..1.0 = 0.6 "Share in front of the sprite"
uniform sampler2D uFuel; // @blur 0.3 * uHeight * FRAME_SIZE
// @padding vec2(0.7, 1.55) * uHeight * FRAME_SIZE
// @rest uAmount == 0.0

const int READS = 5;

vec4 fire(float flame) {
    vec3 color = mix(uOuter, uInner, smoothstep(0.05, 0.5, flame));
    return vec4(lighten(color, vec3(smoothstep(0.5, 1.2, flame))), smoothstep(0.0, 0.08, flame));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float height = uHeight * FRAME_SIZE, time = uSpeed * iTime;
    vec2 position = fragCoord * (uScale / FRAME_SIZE) * vec2(1.0, 0.45) + 64.0 * iSeed;
    vec2 push = drift(position * vec2(0.6, 1.5) - vec2(0.0, 0.6 * uScale * time));
    position += vec2(0.45 * push.x, -0.55 * uScale * time);
    float tongue = 0.65 * evenNoise(position) + 0.35 * valueNoise(2.2 * position - vec2(0.0, time));

    // Heat comes from the sprite below, and thins out as it rises.
    float heat = 0.0;
    for (int index = 0; index < READS; index++) {
        float way = float(index) / float(READS - 1);
        vec2 from = fragCoord - height * way * vec2(0.15 * push.x, 1.0);
        heat += texture(uFuel, from / iResolution.xy).a * (0.36 - 0.24 * way);
    }
    heat = sqrt(min(heat, 1.0)) * uAmount;

    // The noise eats into it, and leaves tongues that tear off at their tips.
    float flame = 1.55 * heat - 0.12 - 1.3 * (1.0 - tongue) * min(0.3 + 3.0 * heat, 1.0);
    vec4 sprite = texelAt(fragCoord);
    vec4 behind = fire(flame);
    float front = smoothstep(0.0, 0.35, flame - 1.3 * (1.0 - uEngulf)) * min(4.0 * uEngulf, 1.0);
    behind.a = max(behind.a, 0.4 * heat * heat);
    vec3 lit = lighten(sprite.rgb, uOuter * (0.7 * uEngulf * heat * tongue));
    lit = mix(lit, behind.rgb, front);
    fragColor = heat > 0.0 ? over(vec4(lit, sprite.a), behind) : sprite;
}
