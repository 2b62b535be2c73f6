/*{
    "DESCRIPTION": "Grows a fifth redder in each frame.",
    "PASSES": [{ "TARGET": "total", "PERSISTENT": true, "FLOAT": true }, {}]
}*/
void main() {
    float red = IMG_THIS_PIXEL(total).r;
    gl_FragColor = vec4(PASSINDEX == 0 ? red + 0.2 : red, 0.0, 0.0, 1.0);
}
