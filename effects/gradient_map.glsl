// Recolours by brightness, from a shadow colour through a middle one to a highlight.
#include <spritefx/color.glsl>

uniform vec3 uShadow;    // @param 0.0..1.0 = #1a0b2e "Shadow"
uniform vec3 uMiddle;    // @param 0.0..1.0 = #e2543b "Middle"
uniform vec3 uHighlight; // @param 0.0..1.0 = #fff4b8 "Highlight"
uniform float uAmount;   // @param 0.0..1.0 = 1.0 "Amount"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    float level = 2.0 * luma(sprite.rgb);
    vec3 mapped = mix(mix(uShadow, uMiddle, min(level, 1.0)), uHighlight, max(level - 1.0, 0.0));
    fragColor = vec4(mix(sprite.rgb, mapped, uAmount), sprite.a);
}
