// Lights the sprite from a point, by its normal map. With none, it is rounded off from its outline.
// The map is a companion, with green up. The light keeps its side when the sprite flips.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>

uniform sampler2D uNormals; // @texture "Normal map" companion optional
uniform float uAmount;      // @param 0.0..1.0 = 1.0 "Amount"
// @group "Light"
uniform vec2 uPosition;     // @param -2.0..3.0 = 0.1, 0.9 "Position, in frames"
uniform float uHeight;      // @param 0.05..2.0 = 0.5 log "Height above the sprite"
uniform float uRange;       // @param 0.25..8.0 = 1.6 log "Range"
uniform vec3 uColor;        // @param 0.0..4.0 = 1.35, 1.2, 0.95 color "Colour"
uniform vec3 uAmbient;      // @param 0.0..1.0 = #4d5280 "Ambient light"
// @group "Surface"
uniform float uRelief;      // @param 0.0..3.0 = 1.0 "Relief"
uniform float uGloss;       // @param 0.0..1.0 = 0.3 "Gloss"
uniform float uBevel;       // @param 0.01..0.4 = 0.12 log "Rounding, with no map"
uniform bool uGreenDown;    // @param = false "The map's green points down"
uniform vec2 uFlipped;      // @input flipped
uniform sampler2D uSoft;    // @blur uBevel * FRAME_SIZE
// @rest uAmount == 0.0

// A pillow in the sprite's shape, on which light paint stands a little higher.
float heightAt(vec2 position) {
    vec4 soft = texture(uSoft, position / iResolution.xy);
    return soft.a * (1.0 + 0.5 * luma(soft.rgb));
}

vec3 pillowNormal(vec2 position) {
    float reach = max(0.3 * uBevel * FRAME_SIZE, 0.5);
    vec2 right = vec2(reach, 0.0), up = vec2(0.0, reach);
    vec2 fall = vec2(heightAt(position - right) - heightAt(position + right),
                     heightAt(position - up) - heightAt(position + up));
    return vec3(fall * (0.8 * uBevel * FRAME_SIZE / reach), 1.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 sprite = texture(iChannel0, uv), map = texture(uNormals, uv);
    vec3 mapped = (2.0 * map.rgb - 1.0) * vec3(1.0, uGreenDown ? -1.0 : 1.0, 1.0);
    vec3 rounded = pillowNormal(fragCoord), normal = map.a > 0.0 ? mapped : rounded;
    normal = normalize(vec3(normal.xy * uRelief, max(normal.z, 1e-3)));

    vec2 lamp = mix(uPosition, 1.0 - uPosition, uFlipped) * iResolution.xy;
    vec3 toLight = vec3((lamp - fragCoord) / FRAME_SIZE, uHeight);
    float near = 1.0 / (1.0 + dot(toLight.xy, toLight.xy) / (uRange * uRange));
    vec3 direction = normalize(toLight), light = uColor * near * near;
    float facing = max(dot(normal, direction), 0.0);
    float glint = pow(max(dot(normal, normalize(direction + vec3(0.0, 0.0, 1.0))), 0.0), 40.0);
    vec3 lit = sprite.rgb * (uAmbient + light * facing) + light * (uGloss * glint * facing);
    fragColor = vec4(mix(sprite.rgb, lit, uAmount), sprite.a);
}
