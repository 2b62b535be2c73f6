// Lights the scene on channel 0 with the lights on channel 1, where mid grey is full daylight.
// Night gathers in the corners.

const vec3 NIGHT = vec3(0.42, 0.42, 0.64);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 scene = texture(iChannel0, uv);
    vec3 light = 2.0 * texture(iChannel1, uv).rgb;
    light *= mix(vec3(1.0), NIGHT, smoothstep(0.55, 1.4, length(2.0 * uv - 1.0)));
    fragColor = vec4(scene.rgb * light, scene.a);
}
