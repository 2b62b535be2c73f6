// WebGL clamps an index, for reads and for writes.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    int far = 1000000 * int(one);
    float a[3] = float[3](1.0, 2.0, 3.0);
    vec2 v = vec2(4.0, 5.0);
    bool ok = a[far] == 3.0 && a[-far] == 1.0 && v[far] == 5.0;
    a[far] = 7.0;
    ok = ok && a[2] == 7.0 && texelFetch(iChannel0, ivec2(far), 0) == vec4(0.0);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
