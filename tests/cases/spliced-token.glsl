// A backslash joins lines even inside a token.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    float wi\
dth = 2.\
5;
    bool ok = width * one == 2.5;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
