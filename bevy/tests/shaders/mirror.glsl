// Swaps left and right.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    fragColor = texture(iChannel0, vec2(1.0 - uv.x, uv.y));
}
