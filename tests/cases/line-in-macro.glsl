// __LINE__ in a macro is the line where the macro is used.
#define SAME(x) x
#define HERE SAME(__LINE__)

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    bool ok = HERE == 7 * int(one);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
