/*{
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "memory", "TYPE": "float", "DEFAULT": 0.8 }
    ],
    "PASSES": [{ "TARGET": "trail", "PERSISTENT": true }, {}]
}*/
void main() {
    if (PASSINDEX == 0) {
        gl_FragColor = mix(IMG_THIS_PIXEL(inputImage), IMG_THIS_PIXEL(trail), memory);
    } else {
        gl_FragColor = IMG_NORM_PIXEL(trail, isf_FragNormCoord);
    }
}
