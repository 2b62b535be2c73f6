// Adds the grain of film, and if you like the scratches, dust and flicker of an old print.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;  // @param 0.0..1.0 = 0.3 "Grain"
uniform float uSize;    // @param 1.0..8.0 = 1.2 log "Grain size"
uniform float uColored; // @param 0.0..1.0 = 0.2 "Colour in the grain"
uniform float uRate;    // @param 0.0..60.0 = 24.0 "Frames each second"
uniform float uAge;     // @param 0.0..1.0 = 0.0 "Scratches, dust and flicker"
// @rest uAmount == 0.0 && uAge == 0.0

const int SCRATCHES = 3;
const float SPECKS = 5.0;

// Four random numbers in -0.5..0.5 for each grain, blended between grains.
vec4 grainAt(vec2 position) {
    ivec2 cell = ivec2(floor(position));
    vec2 weight = smoothstep(0.0, 1.0, fract(position));
    vec4 lower = mix(hash4(cell), hash4(cell + ivec2(1, 0)), weight.x);
    vec4 upper = mix(hash4(cell + ivec2(0, 1)), hash4(cell + 1), weight.x);
    return mix(lower, upper, weight.y) - 0.5;
}

vec3 aged(vec3 color, vec2 position, int frame, vec4 random) {
    float thickness = max(FRAME_SIZE / 400.0, 0.6);
    for (int index = 0; index < SCRATCHES; index++) {
        // A scratch lasts some frames, and wanders.
        vec4 scratch = hash4(ivec2((frame + 2 * index) / 7, index));
        float x = scratch.x * iResolution.x + 3.0 * thickness * (random.z - 0.5);
        float line = max(1.0 - abs(position.x - x) / thickness, 0.0);
        float broken = valueNoise(vec2(6.0 * position.y / FRAME_SIZE, 99.0 * scratch.y));
        color = mix(color, vec3(step(0.35, scratch.z)), uAge * line * broken);
    }
    vec2 grid = position * (SPECKS / FRAME_SIZE) + 97.0 * random.xy;
    vec4 speck = hash4(ivec2(floor(grid)));
    float way = length(fract(grid) - 0.2 - 0.6 * speck.xy) + 0.05 * valueNoise(18.0 * grid);
    float dust = 1.0 - smoothstep(0.6, 1.0, way / (0.04 + 0.05 * speck.z));
    return color * (1.0 - 0.85 * dust * step(speck.w, 0.2 * uAge)) * (1.0 - 0.2 * uAge * random.w);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    int frame = int(floor(iTime * uRate + 4096.0 * iSeed));
    vec4 random = hash4(ivec2(frame, -1));
    // The grid is turned, so that it does not beat against the pixels.
    vec4 grain = grainAt(inAxes(fragCoord, heading(31.0)) / uSize + floor(512.0 * random.xy));

    // Grain shows most in the middle tones.
    float level = clamp(luma(sprite.rgb), 0.0, 1.0), response = 0.3 + 2.8 * level * (1.0 - level);
    vec3 color = sprite.rgb + mix(grain.www, grain.rgb, uColored) * (0.7 * uAmount * response);
    if (uAge > 0.0) color = aged(color, fragCoord, frame, random);
    fragColor = vec4(color, sprite.a);
}
