// Tilts or flips the sprite in perspective, as a card, with a glare that moves across it.
// With no image for its back, that is a dim mirror image of its face.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>

uniform sampler2D uBack;    // @texture "Back" clamp optional
uniform float uYaw;         // @param -180.0..180.0 = 28.0 step 1 "Turn to the right, in degrees"
uniform float uPitch;       // @param -80.0..80.0 = 10.0 step 1 "Lean back, in degrees"
uniform float uPerspective; // @param 0.0..0.7 = 0.4 "Perspective"
uniform float uGlare;       // @param 0.0..1.0 = 0.28 "Glare"
#define RADIUS (0.5 * length(iResolution.xy))
// @padding RADIUS / sqrt(1.0 - uPerspective * uPerspective) - 0.5 * iResolution.xy + 1.0
// @rest uYaw == 0.0 && uPitch == 0.0

// Within one over this many radians of edge on, it fades out.
const float EDGE_ON = 50.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // The card's axes, with z away from the eye.
    vec2 yaw = heading(uYaw), pitch = heading(uPitch);
    vec3 right = vec3(yaw.x, -yaw.y * pitch.y, yaw.y * pitch.x);
    vec3 up = vec3(0.0, pitch);

    // A point of the card shows at xy / (1 + shrink * z). This solves that for the point.
    vec2 halfSize = 0.5 * iResolution.xy, seen = fragCoord - halfSize;
    float shrink = uPerspective / RADIUS;
    vec2 first = right.xy - seen * shrink * right.z, second = up.xy - seen * shrink * up.z;
    float facing = yaw.x < 0.0 ? -1.0 : 1.0;
    float area = facing * (first.x * second.y - first.y * second.x);
    vec2 scaled = facing * vec2(seen.x * second.y - seen.y * second.x,
                                first.x * seen.y - first.y * seen.x);
    vec2 local = scaled / max(area, 1e-5);

    // The edges are found before the division, where the horizon cannot pass for one. They are
    // smoothed here, so the picture is read just inside them.
    vec2 margin = halfSize * area - abs(scaled);
    vec2 pixel = fwidth(halfSize * area - scaled), other = fwidth(halfSize * area + scaled);
    pixel = mix(pixel, other, lessThan(scaled, vec2(0.0)));
    vec2 inside = clamp(margin / max(pixel, 1e-6) + 0.5, 0.0, 1.0) * min(EDGE_ON * abs(yaw.x), 1.0);
    vec2 position = halfSize + clamp(local, 0.25 - halfSize, halfSize - 0.25);
    vec4 color = texelAt(position);
    vec4 back = texture(uBack, vec2(iResolution.x - position.x, position.y) / iResolution.xy);
    if (facing < 0.0) color = isSet(uBack) ? back : vec4(0.55 * color.rgb, color.a);

    float tilt = min(3.0 * length(vec2(yaw.y, pitch.y)), 1.0) * uGlare;
    float way = dot(local / halfSize, vec2(0.8, -0.45)) + 1.5 * (yaw.y * yaw.x - 0.5 * pitch.y);
    color.rgb = lighten(color.rgb * (1.0 - 0.15 * tilt), vec3(tilt * exp(-7.0 * way * way)));

    // Outside the card it is black too, for a full-screen pass, which ignores alpha.
    color = mixColors(color, vec4(0.0), 1.0 - inside.x * inside.y);
    vec4 untouched = texelAt(fragCoord);
    fragColor = uYaw == 0.0 && uPitch == 0.0 ? untouched : color;
}
