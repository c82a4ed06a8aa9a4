// vulkan1.0
#version 450
layout(location = 0) in mat3 basis;
layout(location = 3) in vec3 point;
void main() {
    mat4 grown = mat4(basis * transpose(basis) + mat3(2.0));
    mat2x3 narrow = outerProduct(point, point.xy) / 2.0;
    grown[3].xy = point * narrow;
    grown[gl_VertexIndex] *= determinant(inverse(matrixCompMult(basis, -basis)));
    gl_Position = grown * vec4(point, 1);
}
