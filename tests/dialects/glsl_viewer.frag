precision mediump float;
uniform vec2 u_resolution;
uniform sampler2D u_tex0;
uniform vec2 u_tex0Resolution;
uniform sampler2D u_buffer0;

void main() {
#ifdef BUFFER_0
    gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution);
#else
    gl_FragColor = 1.0 - texture2D(u_buffer0, gl_FragCoord.xy / u_resolution);
#endif
}
