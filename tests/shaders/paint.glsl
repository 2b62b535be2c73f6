uniform vec3 uColor;  // @param 0..1 = 1, 0, 0 color
uniform float uAlpha; // @param 0..1 = 1
uniform float uGain;  // @param 0..2 = 1 shared

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(uColor * uGain, uAlpha);
}
