/*{ "ISFVSN": "2", "INPUTS": [{ "NAME": "hit", "TYPE": "event" }] }*/
void main() { gl_FragColor = vec4(hit, !hit, 0.0, 1.0); }
