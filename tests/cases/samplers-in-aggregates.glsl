// Samplers in uniform arrays and structs can be passed to functions.
struct Layer { sampler2D image; float gain; };
uniform Layer layer;
uniform sampler2D images[2];
float width(Layer of) { return float(textureSize(of.image, 0).x) + of.gain; }
int second(sampler2D both[2]) { return textureSize(both[1], 0).x; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    int expected = textureSize(iChannel0, 0).x;
    bool ok = width(layer) == float(expected) * one && second(images) == expected;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
