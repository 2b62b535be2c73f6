// Tears the picture into shifted bands with split colours.
#include <spritefx/color.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;     // @param 0.0..1.0 = 0.5 "Share of bands"
uniform float uShift;      // @param 0.0..32.0 = 3.0 "Shift"
uniform float uBandHeight; // @param 1.0..64.0 = 3.0 log "Band height"
uniform float uRate;       // @param 0.0..30.0 = 10.0 "Changes each second"
// @padding vec2(1.5 * uShift + 1.0, 0.0)
// @rest uAmount == 0.0 || uShift == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 random = hash4(ivec2(floor(vec2(fragCoord.y / uBandHeight, iTime * uRate + 4096.0 * iSeed))));
    float shift = random.x < uAmount ? uShift * (2.0 * random.y - 1.0) : 0.0;
    vec2 center = fragCoord + vec2(round(shift), 0.0), split = vec2(round(0.5 * shift), 0.0);
    vec4 red = premultiply(texelAt(center + split));
    vec4 middle = texelAt(center), green = premultiply(middle);
    vec4 blue = premultiply(texelAt(center - split));
    fragColor = unpremultiply(vec4(red.r, green.g, blue.b, max(green.a, max(red.a, blue.a))));
    // At rest, a clear texel keeps its colour too.
    if (uAmount == 0.0 || uShift == 0.0) fragColor = middle;
}
