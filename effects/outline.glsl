// Draws a line round the outside of the sprite.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform float uThickness; // @param 0.0..4.0 = 1.0 step 1 "Thickness"
uniform vec4 uColor;      // @param 0.0..1.0 = #fff3b0 "Colour"
uniform bool uCorners;    // @param = false "Square corners"
// @padding uThickness
// @rest uThickness == 0.0 || uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    float nearby = alphaAround(fragCoord, uThickness, uCorners).y;
    fragColor = over(sprite, vec4(uColor.rgb, uColor.a * nearby * min(uThickness, 1.0)));
    // At rest, a clear texel keeps its colour too.
    if (uThickness == 0.0 || uColor.a == 0.0) fragColor = sprite;
}
