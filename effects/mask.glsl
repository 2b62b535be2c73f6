// Shows the sprite only where a mask is white and opaque. With none, it is a soft oval or box.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>

uniform sampler2D uMask;  // @texture "Mask" clamp optional
uniform float uAmount;    // @param 0.0..1.0 = 1.0 "Amount"
uniform vec2 uCenter;     // @param 0.0..1.0 = 0.5 "Centre"
uniform vec2 uSize;       // @param 0.01..1.5 = 1.0 "Size, in frames"
uniform float uAngle;     // @param -180.0..180.0 = 0.0 step 1 "Turn, in degrees"
uniform bool uInvert;     // @param = false "Invert"
uniform bool uAlphaOnly;  // @param = false "Ignore the mask's brightness"
// @group "With no mask"
uniform float uRoundness; // @param 0.0..1.0 = 1.0 "Roundness"
uniform float uFeather;   // @param 0.0..1.0 = 0.3 "Feather"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 halfSize = 0.5 * uSize * iResolution.xy;
    vec2 local = inAxes(fragCoord - uCenter * iResolution.xy, heading(uAngle));
    vec4 mask = texture(uMask, 0.5 + 0.5 * local / halfSize);
    bool hasMask = isSet(uMask);

    // How far inside a box with round corners this is. A mask is cut to the plain box.
    float shorter = min(halfSize.x, halfSize.y), radius = hasMask ? 0.0 : uRoundness * shorter;
    vec2 beyond = abs(local) - halfSize + radius;
    float inside = radius - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    float pixel = max(length(dFdx(fragCoord)), 1e-4), feather = hasMask ? 0.0 : uFeather * shorter;
    float shown = smoothstep(-0.5 * pixel, 0.5 * pixel + feather, inside);
    if (hasMask) shown *= mask.a * (uAlphaOnly ? 1.0 : luma(mask.rgb));
    fragColor = vec4(sprite.rgb, sprite.a * mix(1.0, uInvert ? 1.0 - shown : shown, uAmount));
}
