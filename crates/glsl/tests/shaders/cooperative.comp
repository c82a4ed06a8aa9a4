// vulkan1.3
#version 460
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix : require
#extension GL_EXT_cooperative_matrix_maintenance1 : require
#extension GL_QCOM_cooperative_matrix_conversion : require
#extension GL_NV_cooperative_vector : require
#extension GL_ARM_tensors : require
#extension GL_EXT_float_e4m3 : require
#define MATRIX(use) coopmat<float, gl_ScopeSubgroup, 8, 8, use>
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float data[]; };
layout(binding = 1) uniform tensorARM<float, 2> tensor;

float add(const float a, const float b) { return a + b; }
float keep(const uint row, const uint column, const float value) { return value; }

void matrices() {
    MATRIX(gl_MatrixUseA) a; MATRIX(gl_MatrixUseB) b; MATRIX(gl_MatrixUseAccumulator) c;
    coopMatLoad(a, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatTransposeNV(b, c);
    coopMatTransposeEXT(b, c);
    c = coopMatMulAdd(a, b, c) * 2.0;
    coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, add);
    coopMatReduceEXT(c, c, gl_CooperativeMatrixReduceRowEXT, add);
    coopMatPerElementNV(c, c, keep);
    coopMatPerElementEXT(c, c, keep);
    coopMatStore(c, data, coopMatGetCoordinateEXT(c, 0).x, 8, gl_CooperativeMatrixLayoutRowMajor);

    tensorLayoutNV<2> shape = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 8);
    shape = setTensorLayoutStrideNV(setTensorLayoutBlockSizeNV(shape, 1, 1), 8, 1);
    shape = setTensorLayoutClampValueNV(sliceTensorLayoutNV(shape, 0, 8, 0, 8), 0);
    tensorViewNV<2, true> view = setTensorViewDimensionsNV(createTensorViewNV(2, true), 8, 8);
    view = setTensorViewClipNV(setTensorViewStrideNV(view, 8, 1), 0, 8, 0, 8);
    coopMatLoadTensorNV(a, data, 0, shape, view);
    coopMatStoreTensorNV(a, data, 0, shape);

    float row[8], part[4]; uint bits[8];
    coopmatToVectorQCOM(a, row);
    extractSubArrayQCOM(row, 4, part);
    bitcastQCOM(row, bits);
    vectorToCoopmatQCOM(row, a);

    fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> old;
    coopMatLoadNV(old, data, 0, 8, false);
    coopMatStoreNV(coopMatMulAddNV(old, old, old), data, 0, 8, false);
}

void vectors() {
    const int real = gl_ComponentTypeFloat32NV, rows = gl_CooperativeVectorMatrixLayoutRowMajorNV;
    coopvecNV<float, 8> v = coopvecNV<float, 8>(1.0);
    coopVecLoadNV(v, data, 0);
    v = clamp(fma(exp(v), log(v), tanh(v)), min(atan(v), v), max(step(v, v), v));
    coopVecMatMulNV(v, v, real, data, 0, real, 8, 8, rows, false, 32);
    coopVecMatMulAddNV(v, v, real, data, 0, real, data, 0, real, 8, 8, rows, false, 32);
    coopVecOuterProductAccumulateNV(v, v, data, 0, 0, gl_CooperativeVectorMatrixLayoutTrainingOptimalNV, real);
    coopVecReduceSumAccumulateNV(v, data, 0);
    coopVecStoreNV(v, data, 0);
}

void main() {
    matrices();
    vectors();
    float value; floate4m3_t narrow;
    tensorReadARM(tensor, uint[](0, tensorSizeARM(tensor, 1)), value, gl_TensorOperandsOutOfBoundsValueARM, 0.0);
    saturatedConvertEXT(narrow, value);
    tensorWriteARM(tensor, uint[](0, 0), float(narrow));
}
