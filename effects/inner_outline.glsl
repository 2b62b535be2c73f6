// Draws a line just inside the sprite's edge.
#include <spritefx/frame.glsl>

uniform float uThickness; // @param 0.0..4.0 = 1.0 step 1 "Thickness"
uniform vec4 uColor;      // @param 0.0..1.0 = #7df9ff "Colour"
uniform bool uCorners;    // @param = false "Square corners"
// @rest uThickness == 0.0 || uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    float edge = max(sprite.a - alphaAround(fragCoord, uThickness, uCorners).x, 0.0);
    fragColor = vec4(mix(sprite.rgb, uColor.rgb, uColor.a * edge), sprite.a);
}
