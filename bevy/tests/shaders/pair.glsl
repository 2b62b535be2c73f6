// Takes red from one texture, and green from a companion.
uniform sampler2D uRed;   // @texture
uniform sampler2D uGreen; // @texture companion

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    fragColor = vec4(texture(uRed, uv).r, texture(uGreen, uv).g, 0.0, 1.0);
}
