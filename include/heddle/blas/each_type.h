/* Includes the file __HEDDLE_TABLE once for each element type. A table lists routines once, in these terms:
 *
 *                 float        double       cuComplex     cuDoubleComplex
 *   __Value       float        double       cuComplex     cuDoubleComplex
 *   __Real        float        double       float         double
 *   __X(gemm)     cublasSgemm  cublasDgemm  cublasCgemm   cublasZgemm
 *   __IX(amax)    cublasIsamax cublasIdamax cublasIcamax  cublasIzamax
 *   __RX(nrm2)    cublasSnrm2  cublasDnrm2  cublasScnrm2  cublasDznrm2     the result is real
 *   __XR(scal)                              cublasCsscal  cublasZdscal     the factor is real
 */

#define __HEDDLE_JOIN_NOW(first, second) first##second
#define __HEDDLE_JOIN(first, second) __HEDDLE_JOIN_NOW(first, second)
#define __HEDDLE_SPELL_NOW(name) #name
#define __HEDDLE_SPELL(name) __HEDDLE_SPELL_NOW(name)

#define __Value __HEDDLE_PICK(float, double, cuComplex, cuDoubleComplex)
#define __Real __HEDDLE_PICK(float, double, float, double)
#define __X(name) __HEDDLE_PICK(cublasS##name, cublasD##name, cublasC##name, cublasZ##name)
#define __IX(name) __HEDDLE_PICK(cublasIs##name, cublasId##name, cublasIc##name, cublasIz##name)
#define __RX(name) __HEDDLE_PICK(cublasS##name, cublasD##name, cublasSc##name, cublasDz##name)
#define __XR(name) __HEDDLE_PICK(, , cublasCs##name, cublasZd##name)
#define __XT(name) __HEDDLE_PICK(cublasXtS##name, cublasXtD##name, cublasXtC##name, cublasXtZ##name)
#define __HEDDLE_IF_COMPLEX __HEDDLE_PICK(0, 0, 1, 1)
#define __HEDDLE_ONCE __HEDDLE_PICK(1, 0, 0, 0)

#define __HEDDLE_PICK(s, d, c, z) s
#include __HEDDLE_TABLE
#undef __HEDDLE_PICK
#define __HEDDLE_PICK(s, d, c, z) d
#include __HEDDLE_TABLE
#undef __HEDDLE_PICK
#define __HEDDLE_PICK(s, d, c, z) c
#include __HEDDLE_TABLE
#undef __HEDDLE_PICK
#define __HEDDLE_PICK(s, d, c, z) z
#include __HEDDLE_TABLE
#undef __HEDDLE_PICK

#undef __Value
#undef __Real
#undef __X
#undef __IX
#undef __RX
#undef __XR
#undef __XT
