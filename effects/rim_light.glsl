// Lights the edges that face a light, which keeps its side when the sprite flips.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>

uniform float uStrength; // @param 0.0..2.0 = 1.0 "Strength"
uniform vec3 uColor;     // @param 0.0..1.0 = #ffd894 "Colour"
uniform float uAngle;    // @param -180.0..180.0 = 145.0 step 1 "Towards the light, in degrees"
uniform float uWidth;    // @param 0.0..0.2 = 0.06 "Width"
uniform float uSoftness; // @param 0.0..2.0 = 0.6 "Softness"
uniform float uShade;    // @param 0.0..1.0 = 0.15 "Shade on the rest"
uniform vec2 uFlipped;   // @input flipped
uniform sampler2D uSoft; // @blur uSoftness * uWidth * FRAME_SIZE
// @rest uStrength == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 toLight = heading(uAngle) * (1.0 - 2.0 * uFlipped) * (uWidth * FRAME_SIZE);
    vec2 from = fragCoord + toLight;
    float cover = uSoftness > 0.0 ? texture(uSoft, from / iResolution.xy).a : texelAt(from).a;

    // Measured against the sprite's own alpha, so that a translucent part is not lit all over.
    float rim = max(1.0 - cover / max(sprite.a, 1e-3), 0.0);
    vec3 shaded = sprite.rgb * (1.0 - uShade * min(uStrength, 1.0) * (1.0 - rim));
    vec3 light = uColor * (uStrength * rim * (0.55 + 1.2 * luma(sprite.rgb)));
    fragColor = vec4(lighten(shaded, light), sprite.a);
}
