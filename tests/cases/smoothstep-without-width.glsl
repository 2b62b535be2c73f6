// With equal edges, authors mean a step; with reversed ones, a falling curve.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float zero = min(iTime, 0.0);
    float y = fragCoord.y - 20.0;
    bool ok = smoothstep(0.01, 0.01, y) == step(0.01, y)
        && smoothstep(vec2(zero), vec2(zero), vec2(y, -y)) == step(0.0, vec2(y, -y))
        && smoothstep(0.25, -0.25, y) == step(y, 0.0);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
