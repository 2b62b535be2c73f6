// Draws a line just inside the sprite's edge.
#include <spritefx/distance.glsl>
#include <spritefx/frame.glsl>

uniform float uThickness; // @param 0.0..64.0 = 1.0 step 1 "Thickness"
uniform vec4 uColor;      // @param 0.0..1.0 = #7df9ff "Colour"
uniform bool uCorners;    // @param = false "Square corners"
// @distance uThickness
// @rest uThickness == 0.0 || uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    // A line thinner than a texel is fainter instead.
    float share = withinReach(-shapeAt(fragCoord, uCorners).distance, max(uThickness, 1.0));
    float line = sprite.a > 0.0 ? share * uColor.a * min(uThickness, 1.0) : 0.0;
    fragColor = vec4(mix(sprite.rgb, uColor.rgb, line), sprite.a);
}
