// Direct3D's FXC cannot store to a component that is chosen at run time.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    int index = int(fragCoord.x) % 3;
    vec3 v = vec3(0.0);
    mat3 m = mat3(0.0);
    v[index] = 1.0;
    v[index] += 2.0;
    m[index][2 - index] = 5.0;
    bool ok = v[index] == 3.0 && dot(v, vec3(1.0)) == 3.0
        && m[index][2 - index] == 5.0 && dot(m * vec3(1.0), vec3(1.0)) == 5.0;
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}
