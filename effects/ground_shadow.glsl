// Lays the sprite's shadow on the ground, from its feet. The light keeps its side when it flips.
#include <spritefx/geometry.glsl>
#include <spritefx/underlay.glsl>

uniform vec4 uColor;     // @param 0.0..1.0 = 0.0, 0.0, 0.05, 0.55 color "Colour"
uniform vec2 uTip;       // @param -1.0..1.0 = 0.5, 0.35 "Where the top's shadow falls, in heights"
uniform float uFeet;     // @param 0.0..0.5 = 0.03 "Height of the feet in the frame"
uniform float uSoftness; // @param 0.0..0.25 = 0.06 "Softness at the tip"
uniform float uFade;     // @param 0.0..1.0 = 0.4 "Fade at the tip"
uniform float uContact;  // @param 0.0..1.0 = 0.55 "Width of the oval under the feet"
uniform float uJump;     // @param 0.0..1.0 = 0.0 "Height above the ground"
uniform vec2 uFlipped;   // @input flipped
uniform sampler2D uSoft; // @blur uSoftness * FRAME_SIZE
#define SPREAD (1.5 * uSoftness * FRAME_SIZE)
#define OVAL (uContact * iResolution.x * vec2(0.5, 0.14))
#define BELOW (max(-uTip.y * iResolution.y, OVAL.y) + uJump * iResolution.y)
// @padding vec2(abs(uTip.x) * (iResolution.y + SPREAD), BELOW) + SPREAD
// @rest uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float feet = uFeet * iResolution.y;
    vec2 ground = fragCoord - vec2(0.0, feet - uJump * iResolution.y);

    // The height of the point whose shadow falls here.
    float height = ground.y / (abs(uTip.y) > 1e-3 ? uTip.y : 1e-3);
    vec2 from = vec2(ground.x - height * uTip.x * (1.0 - 2.0 * uFlipped.x), feet + height);
    float way = clamp(height / (iResolution.y - feet), 0.0, 1.0);
    float blur = uSoftness > 0.0 ? min(2.5 * (way + uJump), 1.0) : 0.0;
    float alpha = mix(texelAt(from).a, texture(uSoft, from / iResolution.xy).a, blur);
    alpha *= (1.0 - uFade * way) * clamp(1.0 + height / max(feet, 1.0), 0.0, 1.0);

    vec2 inOval = (ground - vec2(0.5 * iResolution.x, 0.0)) / max(OVAL * (1.0 - 0.4 * uJump), 1e-3);
    float oval = 1.0 - smoothstep(0.55, 1.0, length(inOval));
    alpha = (alpha + oval - alpha * oval) * (1.0 - 0.5 * uJump);
    fragColor = underlay(texelAt(fragCoord), uColor, alpha);
}
