// Darkens the picture towards its corners.

uniform vec4 uColor;     // @param 0.0..1.0 = 0.02, 0.0, 0.06, 0.9 color "Colour"
uniform float uRadius;   // @param 0.0..1.5 = 0.45 "Clear radius"
uniform float uSoftness; // @param 0.01..1.5 = 0.85 "Softness"
// @rest uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 color = texture(iChannel0, fragCoord / iResolution.xy);
    vec2 uv = (fragCoord - iBounds.xy) / (iBounds.zw - iBounds.xy);
    float shade = smoothstep(uRadius, uRadius + uSoftness, length(2.0 * uv - 1.0));
    fragColor = vec4(mix(color.rgb, uColor.rgb, uColor.a * shade), color.a);
}
