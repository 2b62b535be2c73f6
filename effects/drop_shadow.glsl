// Casts the sprite's shadow behind it.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform vec2 uOffset; // @param -16.0..16.0 = 2.0, -2.0 step 1 "Offset"
uniform vec4 uColor;  // @param 0.0..1.0 = 0.0, 0.0, 0.05, 0.6 color "Colour"
// @padding abs(uOffset)
// @rest uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    fragColor = over(sprite, vec4(uColor.rgb, uColor.a * texelAt(fragCoord - uOffset).a));
    // At rest, a clear texel keeps its colour too.
    if (uColor.a == 0.0) fragColor = sprite;
}
