// The picture's shape in one colour.
uniform vec3 uColor; // @param 0.0..1.0 = 1.0, 0.0, 0.0 color shared

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(uColor, texture(iChannel0, fragCoord / iResolution.xy).a);
}
