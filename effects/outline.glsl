// Draws a line round the outside of the sprite.
#include <spritefx/distance.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/underlay.glsl>

uniform float uThickness; // @param 0.0..64.0 = 1.0 step 1 "Thickness"
uniform vec4 uColor;      // @param 0.0..1.0 = #fff3b0 "Colour"
uniform bool uCorners;    // @param = false "Square corners"
// @padding uThickness
// @distance uThickness
// @rest uThickness == 0.0 || uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // A line thinner than a texel is fainter instead.
    vec4 color = vec4(uColor.rgb, uColor.a * min(uThickness, 1.0));
    Shape shape = shapeAt(fragCoord, uCorners);
    float alpha = min(shape.alpha, withinReach(shape.distance, max(uThickness, 1.0)));
    fragColor = underlay(texelAt(fragCoord), color, alpha);
}
