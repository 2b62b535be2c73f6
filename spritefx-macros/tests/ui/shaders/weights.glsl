uniform float uWeights[64];

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(uWeights[int(fragCoord.x)]);
}
