// The value before a comma is thrown away, even if it is a sampler.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    bool ok = (iChannel0, fragCoord).x == fragCoord.x;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
