// Freezes the sprite from the ground up or the edges in, under a crust of cracked, glinting ice.
#include <spritefx/blend.glsl>
#include <spritefx/distance.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/pattern.glsl>
#include <spritefx/underlay.glsl>

uniform float uAmount; // @param 0.0..1.0 = 0.75 "Amount"
uniform int uFrom;     // @param bottom|edges = bottom "Grows from"
uniform vec3 uColor;   // @param 0.0..1.0 = #78c8ff "Colour"
uniform float uCrust;  // @param 0.0..0.15 = 0.05 "Thickness of the crust"
uniform float uFacets; // @param 2.0..32.0 = 6.0 log "Facets across the sprite"
uniform float uCracks; // @param 0.0..1.0 = 0.55 "Cracks"
uniform float uGlints; // @param 0.0..1.0 = 0.5 "Glints"
#define CRUST min(uCrust * FRAME_SIZE, 64.0)
// @distance CRUST + 1.0
// @padding CRUST
// @rest uAmount == 0.0

// The share of the way over which one spot freezes.
const float FRONT = 0.08;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 position = fragCoord * (uFacets / FRAME_SIZE) * vec2(1.0, 0.6) + 64.0 * iSeed;
    Cell facet = cellAt(position + vec2(0.3 * position.y, 0.0), 0.0);

    vec2 uv = clamp(fragCoord / iResolution.xy, 0.0, 1.0);
    float way = uFrom == 0 ? uv.y : 1.0 - smoothstep(0.0, 0.7, length(uv - 0.5));
    way = mix(way, 0.5 * (facet.random.z + clouds(3.0 * position)), 0.2);
    float frozen = clamp((mix(0.02, 0.98 + FRONT, uAmount) - way) / FRONT, 0.0, 1.0);
    frozen *= min(20.0 * uAmount, 1.0);

    // Each facet is a plane with a slope of its own, which flashes in its turn.
    float slope = dot(facet.toCenter, 2.0 * facet.random.xy - 1.0);
    float border = 1.0 - smoothstep(0.0, 0.09, facet.inside);
    float crack = uCracks * border * (0.4 + 0.6 * facet.random.w);
    float glint = uGlints * pow(0.5 + 0.5 * sin(1.5 * iTime + TAU * facet.random.w + slope), 24.0);
    vec3 shine = vec3(crack + glint + 0.2 * max(slope, 0.0) + 1.5 * frozen * (1.0 - frozen));
    float level = luma(sprite.rgb) + 0.16 * (facet.random.z - 0.5);
    vec3 deep = 0.4 * uColor * uColor * uColor;
    vec3 ice = lighten(mix(deep, uColor, min(1.6 * level, 1.0)), vec3(max(1.6 * level - 0.9, 0.0)));
    vec3 color = mix(sprite.rgb, lighten(mix(ice, sprite.rgb, 0.15), shine), frozen);

    Shape shape = shapeAt(fragCoord);
    float thickness = CRUST * frozen * clamp(0.7 + 0.6 * slope, 0.4, 1.0);
    float rim = smoothstep(0.5, 1.0, shape.distance / max(thickness, 1e-3));
    float crust = withinReach(shape.distance, thickness) * shape.alpha * min(thickness, 1.0);
    vec4 shell = vec4(lighten(uColor, shine + 0.45 * rim), 0.7 + 0.25 * rim);
    fragColor = underlay(vec4(color, sprite.a), shell, crust);
}
