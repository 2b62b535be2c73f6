uniform float uType;    // @param 0..1 = 0.5 "``` panic!() ``` */ [link] <b>"
uniform int uSelf;      // @param -5..5 = 1
uniform bool uDefault;  // @param = true
uniform int uMode;      // @param self|match|two_words = match
uniform vec2 u_2d;      // @param 0..9 = 1, 2
uniform sampler2D uRef; // @texture

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texture(uRef, u_2d) * uType;
}
