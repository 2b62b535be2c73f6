uniform float uSize, uWithSize;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {}
