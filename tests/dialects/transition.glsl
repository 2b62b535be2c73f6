uniform float slant; // = 0.25

vec4 transition(vec2 uv) {
    return uv.x * ratio + uv.y * slant < progress ? getToColor(uv) : getFromColor(uv);
}
