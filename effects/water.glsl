// Floods the picture up to a level, with waves, a reflection, foam and dancing light.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>

uniform float uLevel;      // @param 0.0..1.0 = 0.4 "Level"
uniform vec4 uColor;       // @param 0.0..1.0 = 0.08, 0.45, 0.75, 0.55 color "Colour"
uniform float uWaves;      // @param 0.0..0.06 = 0.016 "Height of the waves"
uniform float uScale;      // @param 1.0..32.0 = 4.0 log "Waves across the picture"
uniform float uSpeed;      // @param 0.0..4.0 = 1.0 "Speed"
uniform float uReflection; // @param 0.0..1.0 = 0.35 "Reflection"
uniform float uCaustics;   // @param 0.0..1.0 = 0.35 "Dancing light"
uniform float uFoam;       // @param 0.0..1.0 = 0.8 "Foam"
// @padding uWaves * FRAME_SIZE
// @rest uLevel == 0.0

const vec3 SPARKLE = vec3(0.85, 1.0, 1.0);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 position = fragCoord * (uScale / FRAME_SIZE);
    float time = 2.0 * uSpeed * iTime + 64.0 * iSeed, height = uWaves * FRAME_SIZE;
    float foamDepth = max(0.008 * FRAME_SIZE, 1.0);
    float level = mix(iBounds.y - height, iBounds.w + height + 2.0 * foamDepth, uLevel);
    float wave = 0.4 * sin(TAU * position.x + time) + 0.3 * sin(3.7 * position.x - 1.5 * time);
    float depth = level + wave * height - fragCoord.y;

    vec2 push = drift(position * vec2(1.0, 4.0) + vec2(0.3, 0.8) * time) * vec2(1.0, 0.5) * height;
    vec4 wet = texelAt(fragCoord + push);

    // The reflection fades with depth, and before it runs out of picture or of frame.
    vec2 mirrored = vec2(fragCoord.x, 2.0 * level - fragCoord.y) + push;
    float room = min(iBounds.w - mirrored.y, 4.0 * (fragCoord.y - iBounds.y)) / FRAME_SIZE;
    float gloss = clamp(1.0 - depth / FRAME_SIZE, 0.0, 1.0) * clamp(8.0 * room, 0.0, 1.0);
    wet = over(texelAt(mirrored) * vec4(1.0, 1.0, 1.0, uReflection * gloss), wet);

    vec3 color = mix(wet.rgb, uColor.rgb * (0.55 + 0.9 * luma(wet.rgb)), uColor.a);
    vec2 bent = position * vec2(1.5, 3.0) + 0.4 * drift(position * vec2(2.5, 5.0) + 0.2 * time);
    float net = 1.0 - smoothstep(0.0, 0.3, cellAt(bent, 0.8 * time).inside);
    float patches = smoothstep(0.15, 0.85, valueNoise(position + 0.15 * time));
    color = lighten(color, SPARKLE * uCaustics * net * net * patches);
    color = mix(color, SPARKLE, uFoam * (1.0 - smoothstep(0.7, 1.6, depth / foamDepth)));

    float under = uLevel > 0.0 ? clamp(depth / min(foamDepth / 3.0, 1.0), 0.0, 1.0) : 0.0;
    fragColor = mixColors(texelAt(fragCoord), vec4(color, wet.a), under);
}
