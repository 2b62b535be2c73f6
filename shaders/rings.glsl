uniform vec3 uColor;  // @param 0.0..1.0 = #ff942e "Colour"
uniform float uRings; // @param 1.0..40.0 = 12.0 "Rings"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float radius = length(fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    fragColor = vec4(uColor * (0.5 + 0.5 * cos(6.2832 * uRings * radius - iTime)), 1.0);
}
