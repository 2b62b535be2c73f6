// A scene transition: a wave of growing tiles brings channel 1, or with none a colour.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>
#include <spritefx/optional.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.45 "Progress"
uniform int uShape;      // @param diamond|circle|square|blind = diamond "Shape"
uniform float uRows;     // @param 1.0..48.0 = 8.0 log "Rows"
uniform float uAngle;    // @param -180.0..180.0 = 0.0 step 1 "Direction, in degrees"
uniform float uStagger;  // @param 0.0..0.95 = 0.6 "From all at once to one by one"
uniform float uShuffle;  // @param 0.0..1.0 = 0.0 "Random order"
uniform vec4 uColor;     // @param 0.0..1.0 = #000000 "Colour, with no channel 1"
// @rest uProgress == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 middle = 0.5 * (iBounds.xy + iBounds.zw), direction = heading(uAngle);
    float side = (iBounds.w - iBounds.y) / uRows;
    bool isBlind = uShape == 3;
    vec2 grid = (fragCoord - middle) / side;
    if (isBlind) grid = vec2(dot(grid, direction), 0.0);
    vec2 tile = floor(grid), local = grid - tile - 0.5;
    vec2 center = middle + side * (isBlind ? (tile.x + 0.5) * direction : tile + 0.5);
    // Diamonds grow into each other, so they join up only if the wave is smooth.
    if (uShape == 0) center = fragCoord;

    // How far a tile must grow to reach this point, in 0..1.
    float size = isBlind ? local.x + 0.5
               : uShape == 0 ? abs(local.x) + abs(local.y)
               : uShape == 1 ? length(local) * sqrt(2.0)
               : 2.0 * max(abs(local.x), abs(local.y));
    float way = clamp(across(center, iBounds, direction), 0.0, 1.0);
    float turn = mix(way, hash(ivec2(tile)), uShuffle);
    float grown = (uProgress - uStagger * turn) / (1.0 - uStagger);
    float edge = min(1.5 / side, 0.3);
    float share = clamp((grown * (1.0 + edge) - size) / edge, 0.0, 1.0);
    fragColor = mixColors(texelAt(fragCoord), nextScene(fragCoord, iBounds, uColor), share);
}
