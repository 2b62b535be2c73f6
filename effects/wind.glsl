// Ripples cloth in the wind, in steps that keep pixel art crisp.
// The formulas follow Sara's node graph on DEV Community.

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

// @padding vec2(0.0, ((1.0 + uSecondAmplitude) * uDampening + 1.0 / uPixelDensity) * iResolution.y)
// @rest uDampening == 0.0 && uMinBrightness == 1.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    float travelled = iTime * uWaveSpeed, along = uv.x * uWaveFrequency;
    float first = sin(travelled + along);
    float second = sin(travelled * uSecondSpeed + along * uSecondFrequency) * uSecondAmplitude;
    float shift = (first + second) * uDampening;
    float snapped = floor(shift * uPixelDensity) / uPixelDensity;

    vec4 texel = texture(iChannel0, vec2(uv.x, uv.y + snapped));
    float light = pow(abs(shift), uLightPower) * uLightMultiply + uMinBrightness;
    fragColor = vec4(texel.rgb * light, texel.a);
}
