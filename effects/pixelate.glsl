// Redraws the picture in larger blocks.
#include <spritefx/frame.glsl>

uniform float uSize; // @param 1.0..64.0 = 2.0 log "Block size"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 center = (floor(fragCoord / uSize) + 0.5) * uSize;
    fragColor = texelAt(clamp(floor(center) + 0.5, iBounds.xy + 0.5, iBounds.zw - 0.5));
}
