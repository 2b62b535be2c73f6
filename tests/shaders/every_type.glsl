// Each column of pixels is green if one parameter holds the value that the test sets.
uniform vec3 uFirst;
uniform float uAfterVec3;
uniform bool uFlag;
uniform vec2 uPair;
uniform mat2 uMat2;
uniform mat3 uMat3;
uniform float uList[3];
uniform int uSigned;
uniform uint uUnsigned;
uniform ivec2 uCell;
uniform bvec3 uMask;
uniform int uShape;        // @param circle|square|ring = circle
uniform vec4 uQuad;
uniform mat4 uMat4;        // @param shared
uniform mat2x3 uWide[2];   // @param shared
uniform vec2 uPoints[40];  // @param shared
struct Light { vec3 color; float power; };
uniform Light uLight;

float last(vec2 points[40]) { return points[39].y; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    int column = int(fragCoord.x);
    bool checks[16] = bool[](
        uFirst == vec3(1, 2, 3), uAfterVec3 == 4.0, uFlag, uPair == vec2(5, 6),
        uMat2 == mat2(7, 8, 9, 10), uMat3 == mat3(11, 12, 13, 14, 15, 16, 17, 18, 19),
        uList == float[](20.0, 21.0, 22.0), uSigned == -23 && uUnsigned == 4000000000u, uCell == ivec2(-25, 26),
        uMask == bvec3(true, false, true), uShape == 2, uQuad == vec4(27, 28, 29, 30),
        uMat4[3] == vec4(12, 13, 14, 15) && uMat4[0].y == 1.0, uWide[1] == mat2x3(7, 8, 9, 10, 11, 12),
        uPoints[column] == vec2(column, -column) && last(uPoints) == -39.0,
        uLight.color == vec3(31, 32, 33) && uLight.power == 34.0);
    fragColor = vec4(!checks[column], checks[column], 0.0, 1.0);
}
