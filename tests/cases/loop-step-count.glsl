// The step of a loop runs once for each pass, when neighbouring pixels leave at different times.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    vec4 level;
    float gap = 9.0;
    for (level = vec4(one); level.x > 0.0 && gap > 0.0; level -= 1.0 / 128.0) gap = fragCoord.x / 128.0 - (1.0 - level.x);
    bool ok = level == vec4(1.0 - (ceil(fragCoord.x) + 1.0) / 128.0);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
