// Fades the sprite out through an ordered dither, with no translucent pixels.
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount; // @param 0.0..1.0 = 0.4 "Amount"
uniform float uSize;   // @param 0.25..8.0 = 1.0 log "Dot size"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    // Pixels would skip dots that are smaller than they are, so such dots are doubled in size.
    float pixel = max(length(dFdx(fragCoord)), length(dFdy(fragCoord)));
    float size = uSize * coarsening(uSize, pixel);
    fragColor = vec4(sprite.rgb, sprite.a * step(uAmount, dither(ivec2(floor(fragCoord / size)))));
}
