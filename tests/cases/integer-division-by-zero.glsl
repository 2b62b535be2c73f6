// Integer division by zero, and its one overflow, give some value and harm nothing else.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    int zero = int(one) - 1, least = int(0x80000000u) * int(one);
    int junk = 7 / zero + 7 % zero + least / (zero - 1) + int(one) / 0;
    bool ok = (junk | 1) != 0 && 7 / (zero + 2) == 3;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
