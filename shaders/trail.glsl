// Shows the trail that buffer A keeps.
// @buffer A "trail_buffer.glsl"
// @channel0 A

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 light = texture(iChannel0, fragCoord / iResolution.xy).rgb;
    fragColor = vec4(vec3(0.04, 0.04, 0.09) + 1.0 - exp(-light), 1.0);
}
