// A scene transition: the picture peels back like a page, off channel 1, or with none a colour.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>

uniform float uProgress; // @param 0.0..1.0 = 0.4 "Progress"
uniform float uAngle;    // @param -180.0..180.0 = 155.0 step 1 "Direction, in degrees"
uniform float uRadius;   // @param 0.02..0.3 = 0.1 "Radius of the curl"
uniform vec4 uPaper;     // @param 0.0..1.0 = 0.96, 0.93, 0.85, 0.85 color "Back of the page"
uniform float uShadow;   // @param 0.0..1.0 = 0.55 "Shadow"
uniform vec4 uColor;     // @param 0.0..1.0 = #000000 "Colour, with no channel 1"
// @rest uProgress == 0.0

// How far inside the page a point is.
float depthIn(vec2 point) {
    vec2 inside = min(point - iBounds.xy, iBounds.zw - point);
    return min(inside.x, inside.y);
}

vec4 pageAt(vec2 point) {
    return texelAt(point) * vec4(1.0, 1.0, 1.0, clamp(depthIn(point) + 0.5, 0.0, 1.0));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 direction = heading(uAngle);
    float span = dot(iBounds.zw - iBounds.xy, abs(direction)), radius = uRadius * FRAME_SIZE;
    // The page wraps round a roller. This is how far the pixel is behind the roller's axis.
    float behind = uProgress * (span + radius) - across(fragCoord, iBounds, direction) * span;
    float sine = clamp(behind / radius, 0.0, 1.0), angle = asin(sine);
    float cosine = sqrt(1.0 - sine * sine), onRoller = clamp(radius - behind + 0.5, 0.0, 1.0);

    // The points of the page that are here on the roller's underside, and on its top.
    vec2 lower = fragCoord + direction * (max(behind, 0.0) - angle * radius);
    vec2 upper = fragCoord + direction * (behind + min(behind, 0.0) - (0.5 * TAU - angle) * radius);
    float shadow = uShadow * min(10.0 * min(uProgress, 1.0 - uProgress), 1.0);

    vec4 next = nextScene(fragCoord, iBounds, uColor);
    float near = smoothstep(-radius, 0.5 * radius, depthIn(lower));
    next.rgb *= 1.0 - shadow * near * (1.0 - smoothstep(0.5 * radius, 2.5 * radius, behind));

    vec4 front = pageAt(lower), back = pageAt(upper);
    float covered = smoothstep(-0.8 * radius, 0.2 * radius, depthIn(upper));
    front.rgb *= mix(1.0, cosine, 0.4) * (1.0 - shadow * covered);
    back.rgb = mix(back.rgb, uPaper.rgb, uPaper.a) * (0.55 + 0.4 * cosine + 0.25 * sine * cosine);
    vec4 page = over(back, front);

    // Where the page lies flat, the next scene does not show through it.
    next.a *= clamp(max(behind, -depthIn(lower)) + 0.5, 0.0, 1.0);
    vec4 untouched = texelAt(fragCoord);
    fragColor = uProgress > 0.0 ? over(page * vec4(1.0, 1.0, 1.0, onRoller), next) : untouched;
}
