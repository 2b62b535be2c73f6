// Makes stars twinkle on the sprite, as on treasure.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;    // @param 0.0..1.0 = 0.8 "Share of the stars"
uniform vec3 uColor;      // @param 0.0..1.0 = #ffe9a8 "Colour"
uniform float uSize;      // @param 0.04..0.4 = 0.19 log "Size"
uniform float uRate;      // @param 0.0..6.0 = 1.0 "Twinkles each second"
uniform float uAngle;     // @param -45.0..45.0 = 0.0 step 1 "Turn, in degrees"
uniform float uThreshold; // @param 0.0..1.0 = 0.15 "Least brightness under a star"
// @padding uSize * FRAME_SIZE + 1.0
// @rest uAmount == 0.0

// The light of a star with four points, which reach to 1.
float star(vec2 point) {
    vec2 roots = sqrt(abs(point));
    float halo = max(1.0 - length(point), 0.0);
    return 1.0 - smoothstep(0.8, 1.0, roots.x + roots.y) + 0.9 * halo * halo * halo;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // A star is as long as a cell, so only the nine cells round a pixel can reach it.
    float side = uSize * FRAME_SIZE, light = 0.0;
    for (int index = 0; index < 9; index++) {
        ivec2 cell = ivec2(floor(fragCoord / side)) + ivec2(index % 3, index / 3) - 1;
        ivec2 key = cell + int(4096.0 * iSeed);
        float age = uRate * iTime + hash(key);
        // Each twinkle has a new place.
        vec4 random = hash4(key + ivec2(131, 71) * int(floor(age) + 1.0));
        vec2 center = floor((vec2(cell) + random.xy) * side) + 0.5;
        vec4 under = textureLod(iChannel0, center / iResolution.xy, 0.0);
        if (random.z >= uAmount || under.a < 0.5 || luma(under.rgb) < uThreshold) continue;
        float life = 1.0 - abs(2.0 * fract(age) - 1.0);
        float reach = side * life * mix(0.5, 0.95, random.w);
        light += star(inAxes(fragCoord - center, heading(uAngle)) / max(reach, 1e-3)) * under.a;
    }
    fragColor = addLight(texelAt(fragCoord), uColor * light + max(light - 1.0, 0.0));
}
