// Ripples cloth in the wind: in steps that keep pixel art crisp, or smoothly for large art.
// With no pin and not smooth, the formulas follow Sara's node graph on DEV Community.

// @group "Waves"
uniform float uWaveSpeed;       // @param 0.0..12.0 = 3.0 "Wave speed"
uniform float uWaveFrequency;   // @param 0.0..40.0 = 7.0 "Wave frequency"
uniform float uSecondSpeed;     // @param 0.0..4.0 = 1.7 "Second wave's speed"
uniform float uSecondFrequency; // @param 0.0..4.0 = 2.2 "Second wave's frequency"
uniform float uSecondAmplitude; // @param 0.0..1.0 = 0.6 "Second wave's height"
uniform float uDampening;       // @param 0.0..0.1 = 0.035 "Height"
uniform float uPixelDensity;    // @param 8.0..2000.0 = 40.0 log "Steps across the sprite"
// @group "Light"
uniform float uLightPower;      // @param 0.25..4.0 = 1.0 "Falloff"
uniform float uLightMultiply;   // @param 0.0..60.0 = 7.0 "Strength"
uniform float uMinBrightness;   // @param 0.0..1.0 = 0.8 "Least brightness"
// @group "Cloth"
uniform bool uSmooth;           // @param = false "Smooth folds, with no steps"
uniform int uPin;               // @param none|left|right|top|bottom = none "Pinned edge"

// Cloth that is pinned at its top or bottom moves sideways.
#define SIDEWAYS clamp(float(uPin) - 2.0, 0.0, 1.0)
#define REACH ((1.0 + uSecondAmplitude) * uDampening + 1.0 / uPixelDensity)
// @padding REACH * vec2(SIDEWAYS, 1.0 - SIDEWAYS) * iResolution.xy
// @rest uDampening == 0.0 && uMinBrightness == 1.0

// How far smooth folds lean.
const float SLANT = 0.22;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec2 cloth = uPin > 2 ? uv.yx : uv;

    // Waves travel towards x = 0, so that is the free end.
    if (uPin == 1 || uPin == 4) cloth.x = 1.0 - cloth.x;
    float freedom = uPin == 0 ? 1.0 : clamp(1.0 - cloth.x * abs(cloth.x), 0.0, 1.0);

    float travelled = iTime * uWaveSpeed;
    float along = (cloth.x + (uSmooth ? SLANT * cloth.y : 0.0)) * uWaveFrequency;
    vec2 phases = vec2(travelled + along, travelled * uSecondSpeed + along * uSecondFrequency);
    vec2 heights = vec2(1.0, uSecondAmplitude) * uDampening * freedom;
    float shift = dot(sin(phases), heights);

    // Pinned, the steps are rounded: `floor` would move the edge itself by one.
    float snapped = floor(shift * uPixelDensity + (uPin == 0 ? 0.0 : 0.5)) / uPixelDensity;
    float moved = uSmooth ? shift : snapped;
    vec4 texel = texture(iChannel0, uv + (uPin > 2 ? vec2(moved, 0.0) : vec2(0.0, moved)));

    // A smooth fold is lit by its slope, which has no crease where it changes sign.
    float lit = uSmooth ? 0.5 * (dot(cos(phases), heights) + heights.x + heights.y) : shift;
    float light = pow(abs(lit), uLightPower) * uLightMultiply + uMinBrightness;
    fragColor = vec4(texel.rgb * light, texel.a);
}
