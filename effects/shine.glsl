// Sweeps a glint across the sprite, again and again.

uniform vec4 uColor;   // @param 0.0..1.0 = 1.0, 1.0, 0.92, 0.8 color "Colour"
uniform float uWidth;  // @param 0.01..0.5 = 0.1 "Width"
uniform float uAngle;  // @param -180.0..180.0 = 35.0 step 1 "Direction, in degrees"
uniform float uPeriod; // @param 0.2..10.0 = 2.0 log "Seconds between glints"
// @rest uColor.a == 0.0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 sprite = texture(iChannel0, uv);
    float along = dot(uv - 0.5, vec2(cos(radians(uAngle)), sin(radians(uAngle))));
    float front = (fract(iTime / uPeriod + 0.5) - 0.5) * 3.0;
    float glint = 1.0 - smoothstep(0.6 * uWidth, uWidth, abs(along - front));
    fragColor = vec4(mix(sprite.rgb, uColor.rgb, uColor.a * glint), sprite.a);
}
