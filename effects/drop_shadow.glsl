// Casts the sprite's shadow behind it.
#include <spritefx/frame.glsl>
#include <spritefx/underlay.glsl>

uniform vec2 uOffset;    // @param -64.0..64.0 = 2.0, -2.0 step 1 "Offset"
uniform vec4 uColor;     // @param 0.0..1.0 = 0.0, 0.0, 0.05, 0.6 color "Colour"
uniform float uSoftness; // @param 0.0..128.0 = 0.0 "Softness"
uniform sampler2D uSoft; // @blur uSoftness
// @padding abs(uOffset) + 1.5 * uSoftness
// @rest uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 from = fragCoord - uOffset;
    float alpha = uSoftness > 0.0 ? texture(uSoft, from / iResolution.xy).a : texelAt(from).a;
    fragColor = underlay(texelAt(fragCoord), uColor, alpha);
}
