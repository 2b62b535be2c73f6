// Casts the sprite's shadow behind it.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>

uniform vec2 uOffset; // @param -16.0..16.0 = 2.0, -2.0 step 1 "Offset"
uniform vec4 uColor;  // @param 0.0..1.0 = 0.0, 0.0, 0.05, 0.6 color "Colour"
// @padding abs(uOffset)

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = over(texelAt(fragCoord), vec4(uColor.rgb, uColor.a * texelAt(fragCoord - uOffset).a));
}
