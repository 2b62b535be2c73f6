// default may fall through, and continue inside a switch belongs to the loop.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    int total = 0;
    for (int i = 0; i < 4 * int(one); i++) {
        switch (i) {
            case 0: int seen = 1; total += seen;
            default: total += 10 + seen;
            case 2: total += 100; break;
            case 3: continue;
        }
        total += 1000;
    }
    bool ok = total == 3322;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
