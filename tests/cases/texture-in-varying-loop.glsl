// Direct3D's FXC refuses a read that needs derivatives in a loop that it cannot unroll.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    vec4 found = vec4(-1.0);
    for (float steps = 0.0; steps < iResolution.x; steps++) {
        found = texture(iChannel0, uv);
        if (steps > fragCoord.x * found.a) break;
    }
    bool ok = distance(found, textureLod(iChannel0, uv, 0.0)) < 0.01;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
