// Surrounds the sprite with a soft, pulsing halo.
#include <spritefx/distance.glsl>
#include <spritefx/frame.glsl>
#include <spritefx/underlay.glsl>

uniform float uRadius;   // @param 0.0..64.0 = 5.0 "Radius"
uniform float uStrength; // @param 0.0..4.0 = 2.0 "Strength"
uniform vec3 uColor;     // @param 0.0..1.0 = #59d9ff "Colour"
uniform float uPulse;    // @param 0.0..1.0 = 0.2 "Pulse"
// @padding uRadius
// @rest uStrength == 0.0

// The halo is the shape, grown so that thin parts glow as thick ones do, and then blurred: a
// function of the distance alone would have a crease wherever two parts are equally near.
#define GROWTH (0.25 * uRadius)
// @distance GROWTH + 1.0
uniform sampler2D uHalo; // @blur 0.5 * uRadius of grown

// At a strength of 1, the halo starts from a half at a straight edge.
const float GAIN = 0.6;
const float PULSE_SPEED = 3.0;

// Its colour is the sprite's opacity there, so the blur's colour is the mean of that.
vec4 grown(vec2 position) {
    Shape shape = shapeAt(position);
    return vec4(vec3(shape.alpha), withinReach(shape.distance, GROWTH));
}

// As `min(value, 1.0)`, without the corner.
float levelOff(float value) {
    float square = value * value;
    return value * inversesqrt(sqrt(1.0 + square * square));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 blurred = texture(uHalo, fragCoord / iResolution.xy);
    float strength = GAIN * uStrength * (1.0 + uPulse * sin(PULSE_SPEED * iTime + TAU * iSeed));
    float halo = levelOff(blurred.a * strength) * min(uRadius, 1.0);
    fragColor = underlay(texelAt(fragCoord), vec4(uColor, halo), blurred.r);
}
