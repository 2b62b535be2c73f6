// The condition of a while loop may declare a variable.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    int count = 0;
    while (bool more = count < 3 * int(one)) count += int(more);
    bool ok = count == 3;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
