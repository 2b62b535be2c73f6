// Shows the time in red, the frame's duration in green and the seed in blue.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(iTime / 10.0, iTimeDelta, iSeed, 1.0);
}
