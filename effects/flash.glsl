// Flashes the sprite with a flat colour, as when it is hit.

uniform float uAmount; // @param 0.0..1.0 = 0.7 "Amount"
uniform vec3 uColor;   // @param 0.0..1.0 = #ffffff "Colour"
// @rest uAmount == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    fragColor = vec4(mix(sprite.rgb, uColor, uAmount), sprite.a);
}
