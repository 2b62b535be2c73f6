// Pushes the picture about by a map, which can scroll. With none, it is seen through pebbled glass.
// The map's red and green say how far right and up to read; 128 is no push.
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>
#include <spritefx/pattern.glsl>

uniform sampler2D uMap;  // @texture "Displacement map" repeat optional
uniform float uStrength; // @param -0.25..0.25 = 0.03 "Strength"
uniform vec2 uAxes;      // @param 0.0..1.0 = 1.0 "Share in x and in y"
uniform float uTiles;    // @param 0.25..8.0 = 1.0 log "Copies across the frame"
uniform vec2 uScroll;    // @param -1.0..1.0 = 0.0 "Copies each second"
// @padding abs(uStrength) * uAxes * FRAME_SIZE
// @rest uStrength == 0.0

const float PEBBLES = 10.0, NEUTRAL = 128.0 / 255.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy * uTiles - uScroll * iTime;
    vec4 map = texture(uMap, uv);
    vec2 push = (map.rg - NEUTRAL) / NEUTRAL * map.a;
    if (!isSet(uMap)) {
        Cell pebble = cellAt(uv * iResolution.xy * (PEBBLES / FRAME_SIZE), 0.0);
        push = clamp(2.0 * pebble.toCenter, -1.0, 1.0) * smoothstep(0.0, 0.35, pebble.inside);
    }
    fragColor = texelAt(fragCoord + push * uAxes * (uStrength * FRAME_SIZE));
}
