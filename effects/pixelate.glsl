// Redraws the picture in larger blocks, each the average of what it covers.
// That takes up to 64 reads. Without `average` it takes one, and makes no new colours.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uSize;   // @param 1.0..64.0 = 2.0 log "Block size"
uniform bool uAverage; // @param = true "Average"
// @rest uSize == 1.0

// A block of up to this many texels a side is read whole.
const int MAX_SIDE = 8;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 corner = floor(fragCoord / uSize) * uSize;
    vec2 low = clamp(round(corner), iBounds.xy, iBounds.zw - 1.0);
    vec2 extent = max(min(round(corner + uSize), iBounds.zw) - low, 1.0);
    vec2 counts = min(ceil(extent), uAverage ? float(MAX_SIDE) : 1.0), at = vec2(0.0);
    vec4 sum = vec4(0.0);
    for (int index = 0; index < MAX_SIDE * MAX_SIDE; index++) {
        if (at.y >= counts.y) break;
        // In a larger block no two reads share a row or a column, so no thin line is missed.
        vec2 offset = (at + (at.yx + 0.5) / counts.yx) / counts * extent;
        vec2 position = low + floor(offset) + 0.5;
        sum += premultiply(textureLod(iChannel0, position / iResolution.xy, 0.0));
        at = at.x + 1.0 < counts.x ? vec2(at.x + 1.0, at.y) : vec2(0.0, at.y + 1.0);
    }
    fragColor = uSize > 1.0 ? unpremultiply(sum / (counts.x * counts.y)) : texelAt(fragCoord);
}
