// Blurs the picture more and more away from a band or a point: tilt-shift, or depth of field.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>

uniform float uBlur;     // @param 0.0..0.12 = 0.035 "Blur"
uniform int uShape;      // @param band|circle = band "Shape"
uniform vec2 uCenter;    // @param 0.0..1.0 = 0.5 "Centre"
uniform float uAngle;    // @param -90.0..90.0 = 0.0 step 1 "Angle of the band, in degrees"
uniform float uClear;    // @param 0.0..0.45 = 0.1 "Distance that stays sharp"
uniform float uFalloff;  // @param 0.01..1.0 = 0.35 "Distance to the full blur"
// A blend of the sharp picture with a wide blur would look foggy, so a narrow one comes between.
uniform sampler2D uNear; // @blur 0.35 * uBlur * FRAME_SIZE
uniform sampler2D uFar;  // @blur uBlur * FRAME_SIZE
// @padding 1.5 * uBlur * FRAME_SIZE
// @rest uBlur == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec2 local = inAxes(fragCoord - uCenter * iResolution.xy, heading(uAngle)) / FRAME_SIZE;
    float way = smoothstep(uClear, uClear + uFalloff, uShape == 0 ? abs(local.y) : length(local));
    vec4 blurred = mixColors(texture(uNear, uv), texture(uFar, uv), (way - 0.3) / 0.7);
    // A blur of under a texel fades in, so that magnified pixel art does not jump to smooth.
    float share = min(way / 0.3, 1.0) * min(uBlur * FRAME_SIZE, 1.0);
    fragColor = mixColors(texelAt(fragCoord), blurred, share);
}
