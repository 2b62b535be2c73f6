// Sweeps a glint across the sprite, again and again or where you put it.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>

uniform vec4 uColor;     // @param 0.0..1.0 = 1.0, 1.0, 0.92, 0.8 color "Colour"
uniform float uWidth;    // @param 0.01..0.5 = 0.1 "Width"
uniform float uSoftness; // @param 0.0..1.0 = 0.8 "Softness"
uniform float uAngle;    // @param -180.0..180.0 = 35.0 step 1 "Direction, in degrees"
uniform float uPosition; // @param 0.0..1.0 = 0.5 "Position"
uniform bool uRepeat;    // @param = true "Move on from there by itself"
uniform float uPeriod;   // @param 0.2..10.0 = 2.0 log "Seconds between glints"
// @rest uColor.a == 0.0

// A thin streak follows the main one. These are in widths.
const float LAG = 1.7, THIN = 0.3, REACH = LAG + 2.0 * THIN;

// 1 in the middle of a streak. `way` is in its half widths, and softness spreads it to 2 of them.
float streak(float way) {
    float share = 1.0 - smoothstep(0.95 * (1.0 - uSoftness), 1.0 + uSoftness, abs(way));
    return share * share;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy, direction = heading(uAngle);
    vec4 sprite = texture(iChannel0, uv);

    // At 0 and 1 it is just off the frame. When it repeats, it waits as long as it takes to cross.
    float position = uRepeat ? mod(uPosition + 2.0 * iTime / uPeriod, 2.0) : uPosition;
    float span = 0.5 * (abs(direction.x) + abs(direction.y));
    float front = mix(-span - 2.0 * uWidth, span + REACH * uWidth, position);
    float way = (dot(uv - 0.5, direction) - front) / uWidth;
    float glint = max(streak(way), 0.7 * streak((way + LAG) / THIN));

    // Dark lines catch less of it, so the drawing shows through.
    glint *= min(0.4 + 1.6 * luma(sprite.rgb), 1.0);
    fragColor = vec4(mix(sprite.rgb, uColor.rgb, uColor.a * glint), sprite.a);
}
