uniform float uAmount; // @param 0..1 = 0.5

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(uAmount * 2);
}
