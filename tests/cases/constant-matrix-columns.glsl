// A constant matrix can meet a run-time one column by column, and be indexed at run time.
const mat2 M = mat2(1.0, 2.0, 4.0, 8.0);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    mat2 m = M * one / M + (M - one);
    bool ok = m == M && M[int(one)].y == 8.0;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
