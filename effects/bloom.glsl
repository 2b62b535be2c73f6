// Spreads light round the brightest parts of the picture.
#include <spritefx/frame.glsl>

uniform float uThreshold; // @param 0.0..4.0 = 0.8 "Threshold"
uniform float uKnee;      // @param 0.0..1.0 = 0.2 "Knee"
uniform float uStrength;  // @param 0.0..4.0 = 0.6 "Strength"
uniform float uRadius;    // @param 0.0..256.0 = 64.0 "Radius"
// @padding 1.6 * uRadius
// @rest uStrength == 0.0

// Four octaves give a light both a bright core and a wide haze.
uniform sampler2D uCore;  // @blur 0.125 * uRadius of bright
uniform sampler2D uInner; // @blur 0.25 * uRadius of bright
uniform sampler2D uOuter; // @blur 0.5 * uRadius of bright
uniform sampler2D uHaze;  // @blur uRadius of bright
const float OCTAVES = 4.0;

// Light adds up only in linear form. In gamma form a small light would flicker as it moves, being
// worth more when it lies across several pixels. The curve is sRGB's, and goes on past 1.
const float TOE_GAMMA = 0.04045, TOE_SLOPE = 12.92, OFFSET = 0.055, POWER = 2.4;

vec3 toLight(vec3 gamma) {
    vec3 curve = pow((max(gamma, TOE_GAMMA) + OFFSET) / (1.0 + OFFSET), vec3(POWER));
    return mix(gamma / TOE_SLOPE, curve, greaterThan(gamma, vec3(TOE_GAMMA)));
}

vec3 toGamma(vec3 light) {
    const float TOE_LIGHT = TOE_GAMMA / TOE_SLOPE;
    vec3 curve = (1.0 + OFFSET) * pow(max(light, TOE_LIGHT), vec3(1.0 / POWER)) - OFFSET;
    return mix(light * TOE_SLOPE, curve, greaterThan(light, vec3(TOE_LIGHT)));
}

float brightest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// A bright pixel gives all its light, and not just what passes the threshold, for the same reason.
vec4 bright(vec2 position) {
    vec4 texel = texelAt(position);
    float knee = max(uKnee, 1e-4);
    float share = smoothstep(uThreshold - knee, uThreshold + knee, brightest(texel.rgb));
    return vec4(toLight(max(texel.rgb * texel.a, 0.0)) * share, 1.0);
}

vec3 lightOf(vec4 blurred) {
    return blurred.rgb * blurred.a;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec3 light = lightOf(texture(uCore, uv)) + lightOf(texture(uInner, uv))
               + lightOf(texture(uOuter, uv)) + lightOf(texture(uHaze, uv));
    light *= uStrength / OCTAVES;
    fragColor = texelAt(fragCoord);
    if (brightest(light) > 0.0) {
        // Where the picture is clear, the light brings as much alpha as it needs to be seen.
        float alpha = mix(min(toGamma(vec3(brightest(light))).r, 1.0), 1.0, fragColor.a);
        vec3 lit = toGamma(toLight(fragColor.rgb * fragColor.a) + light);
        fragColor = vec4(lit / alpha, alpha);
    }
}
