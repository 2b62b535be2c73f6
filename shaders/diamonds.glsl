// A scene transition in the gl-transitions format: diamonds grow from left to right.

uniform float rows; // = 9.0
uniform vec3 rim; // = vec3(1.0, 0.85, 0.4)

vec4 transition(vec2 uv) {
    vec2 cell = abs(fract(uv * vec2(ratio, 1.0) * rows) - 0.5);
    float grown = progress * 2.2 - uv.x - (cell.x + cell.y);
    vec4 scene = grown > 0.1 ? getToColor(uv) : getFromColor(uv);
    return grown > 0.0 && grown <= 0.1 ? vec4(rim, 1.0) : scene;
}
