/* Level 1: vectors. See each_type.h. */

__HEDDLE_ROUTINE(__IX(amax), __Index n, const __Value* x, __Index incx, __Index* result)
__HEDDLE_ROUTINE(__IX(amin), __Index n, const __Value* x, __Index incx, __Index* result)
__HEDDLE_ROUTINE(__RX(asum), __Index n, const __Value* x, __Index incx, __Real* result)
__HEDDLE_ROUTINE(__RX(nrm2), __Index n, const __Value* x, __Index incx, __Real* result)
__HEDDLE_ROUTINE(__X(axpy), __Index n, const __Value* alpha, const __Value* x, __Index incx, __Value* y,
                 __Index incy)
__HEDDLE_ROUTINE(__X(copy), __Index n, const __Value* x, __Index incx, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(scal), __Index n, const __Value* alpha, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__X(swap), __Index n, __Value* x, __Index incx, __Value* y, __Index incy)
__HEDDLE_ROUTINE(__X(rot), __Index n, __Value* x, __Index incx, __Value* y, __Index incy, const __Real* c,
                 const __Value* s)

#if __HEDDLE_IF_COMPLEX
__HEDDLE_ROUTINE(__X(dotu), __Index n, const __Value* x, __Index incx, const __Value* y, __Index incy,
                 __Value* result)
__HEDDLE_ROUTINE(__X(dotc), __Index n, const __Value* x, __Index incx, const __Value* y, __Index incy,
                 __Value* result)
__HEDDLE_ROUTINE(__XR(scal), __Index n, const __Real* alpha, __Value* x, __Index incx)
__HEDDLE_ROUTINE(__XR(rot), __Index n, __Value* x, __Index incx, __Value* y, __Index incy, const __Real* c,
                 const __Real* s)
#else
__HEDDLE_ROUTINE(__X(dot), __Index n, const __Value* x, __Index incx, const __Value* y, __Index incy,
                 __Value* result)
__HEDDLE_ROUTINE(__X(rotm), __Index n, __Value* x, __Index incx, __Value* y, __Index incy,
                 const __Value* param)
#endif

#if !__HEDDLE_IF_WIDE
__HEDDLE_ROUTINE(__X(rotg), __Value* a, __Value* b, __Real* c, __Value* s)
#if !__HEDDLE_IF_COMPLEX
__HEDDLE_ROUTINE(__X(rotmg), __Value* d1, __Value* d2, __Value* x1, const __Value* y1, __Value* param)
#endif
#endif

#if __HEDDLE_ONCE
__HEDDLE_EXTENSION(cublasIamaxEx, __Index n, const void* x, cudaDataType xType, __Index incx, __Index* result)
__HEDDLE_EXTENSION(cublasIaminEx, __Index n, const void* x, cudaDataType xType, __Index incx, __Index* result)
__HEDDLE_EXTENSION(cublasAsumEx, __Index n, const void* x, cudaDataType xType, __Index incx, void* result,
                   cudaDataType resultType, cudaDataType executionType)
__HEDDLE_EXTENSION(cublasNrm2Ex, __Index n, const void* x, cudaDataType xType, __Index incx, void* result,
                   cudaDataType resultType, cudaDataType executionType)
__HEDDLE_EXTENSION(cublasDotEx, __Index n, const void* x, cudaDataType xType, __Index incx, const void* y,
                   cudaDataType yType, __Index incy, void* result, cudaDataType resultType,
                   cudaDataType executionType)
__HEDDLE_EXTENSION(cublasDotcEx, __Index n, const void* x, cudaDataType xType, __Index incx, const void* y,
                   cudaDataType yType, __Index incy, void* result, cudaDataType resultType,
                   cudaDataType executionType)
__HEDDLE_EXTENSION(cublasAxpyEx, __Index n, const void* alpha, cudaDataType alphaType, const void* x,
                   cudaDataType xType, __Index incx, void* y, cudaDataType yType, __Index incy,
                   cudaDataType executionType)
__HEDDLE_EXTENSION(cublasCopyEx, __Index n, const void* x, cudaDataType xType, __Index incx, void* y,
                   cudaDataType yType, __Index incy)
__HEDDLE_EXTENSION(cublasScalEx, __Index n, const void* alpha, cudaDataType alphaType, void* x,
                   cudaDataType xType, __Index incx, cudaDataType executionType)
__HEDDLE_EXTENSION(cublasSwapEx, __Index n, void* x, cudaDataType xType, __Index incx, void* y,
                   cudaDataType yType, __Index incy)
__HEDDLE_EXTENSION(cublasRotEx, __Index n, void* x, cudaDataType xType, __Index incx, void* y,
                   cudaDataType yType, __Index incy, const void* c, const void* s, cudaDataType csType,
                   cudaDataType executionType)
__HEDDLE_EXTENSION(cublasRotmEx, __Index n, void* x, cudaDataType xType, __Index incx, void* y,
                   cudaDataType yType, __Index incy, const void* param, cudaDataType paramType,
                   cudaDataType executionType)
#endif
