// ## joins two tokens, and an empty argument leaves the other one alone.
#define JOIN(a, b) a ## b

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    float JOIN(wid, th) = JOIN(, one) * JOIN(2, .0);
    bool ok = width == 2.0;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
