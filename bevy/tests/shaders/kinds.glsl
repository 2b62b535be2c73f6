// One parameter of each kind.
uniform int uCount;      // @param 0..9 = 3
uniform bool uLit;       // @param = true
uniform int uShape;      // @param circle|square|ring = square
uniform vec2 uOffset;    // @param -1.0..1.0 = 0.5, -0.5
uniform vec4 uColor;     // @param 0.0..1.0 = 0.25, 0.5, 0.75, 1.0 color
uniform float uSteps[2]; // @param 0.0..1.0 = 0.25, 0.75

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float sum = float(uCount + uShape) + uOffset.x + uSteps[0] + uSteps[1];
    fragColor = uLit ? uColor * sum : uColor;
}
