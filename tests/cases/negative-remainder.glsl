// GLSL ES leaves the remainder of a negative number undefined. Authors mean C's.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    int zero = int(min(iTime, 0.0));
    bool ok = (zero - 7) % 5 == -2 && (zero + 7) % -5 == 2 && ivec2(zero - 9, 9) % 4 == ivec2(-1, 1);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
