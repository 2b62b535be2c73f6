// A global may be initialised from uniforms and earlier globals, in order.
float width = iResolution.x;
vec2 center = vec2(width, 2.0 * width) / 2.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    bool ok = center == vec2(32.0, 64.0) * one;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
