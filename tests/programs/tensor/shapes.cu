// Every shape and type of mma.sync, on operands of several kinds. Each digest covers all the bits of the
// results, so the expected output, which is an H200's, pins down rounding as well as layouts.
// With a file's name as its argument, it also writes the operands and results there.
#include <cstdint>
#include <cstdio>
#include <vector>

// Registers of every width travel as 64 bits.
struct Lane {
  uint64_t a[8], b[4], c[8], d[8];
};

#define LIST1(name) "{" name "0}"
#define LIST2(name) "{" name "0," name "1}"
#define LIST4(name) "{" name "0," name "1," name "2," name "3}"
#define LIST8(name) "{" name "0," name "1," name "2," name "3," name "4," name "5," name "6," name "7}"
#define MOVE1(move, name, at) move(name "0", at "+0")
#define MOVE2(move, name, at) move(name "0", at "+0") move(name "1", at "+8")
#define MOVE4(move, name, at) \
  move(name "0", at "+0") move(name "1", at "+8") move(name "2", at "+16") move(name "3", at "+24")
#define MOVE8(move, name, at) \
  MOVE4(move, name, at)       \
  move(name "4", at "+32") move(name "5", at "+40") move(name "6", at "+48") move(name "7", at "+56")
#define LOAD32(name, at) "ld.b32 " name ", [%0+" at "];"
#define LOAD64(name, at) "ld.b64 " name ", [%0+" at "];"
#define STORE32(name, at) "st.b32 [%0+" at "], " name ";"
#define STORE64(name, at) "st.b64 [%0+" at "], " name ";"

// The form, the formats of A, B and C, then the width and number of the registers of D, A, B and C.
#define INTEGERS(X, shape, bits, d, a, b)                                                    \
  X(shape ".row.col.s32.s" bits ".u" bits ".s32", Bits, Bits, S32, 32, d, a, b, d)           \
  X(shape ".row.col.satfinite.s32.u" bits ".u" bits ".s32", Bits, Bits, S32, 32, d, a, b, d) \
  X(shape ".row.col.satfinite.s32.u" bits ".s" bits ".s32", Bits, Bits, S32, 32, d, a, b, d) \
  X(shape ".row.col.satfinite.s32.s" bits ".s" bits ".s32", Bits, Bits, S32, 32, d, a, b, d)
#define BITS(X, shape, d, a, b)                                               \
  X(shape ".row.col.s32.b1.b1.s32.and.popc", Bits, Bits, S32, 32, d, a, b, d) \
  X(shape ".row.col.s32.b1.b1.s32.xor.popc", Bits, Bits, S32, 32, d, a, b, d)
#define HALVES(X, shape, a, b)                                       \
  X(shape ".row.col.f32.f16.f16.f32", F16, F16, F32, 32, 4, a, b, 4) \
  X(shape ".row.col.f16.f16.f16.f16", F16, F16, F16, 32, 2, a, b, 2) \
  X(shape ".row.col.f32.bf16.bf16.f32", BF16, BF16, F32, 32, 4, a, b, 4)
#define BYTES(X, shape, a, b)                                            \
  X(shape ".row.col.f32.e4m3.e4m3.f32", E4M3, E4M3, F32, 32, 4, a, b, 4) \
  X(shape ".row.col.f32.e5m2.e5m2.f32", E5M2, E5M2, F32, 32, 4, a, b, 4) \
  X(shape ".row.col.f32.e4m3.e5m2.f32", E4M3, E5M2, F32, 32, 4, a, b, 4) \
  X(shape ".row.col.f16.e5m2.e4m3.f16", E5M2, E4M3, F16, 32, 2, a, b, 2)
#define FORMS(X)                                                          \
  HALVES(X, "m16n8k8", 2, 1)                                              \
  HALVES(X, "m16n8k16", 4, 2)                                             \
  X("m16n8k4.row.col.f32.tf32.tf32.f32", F32, F32, F32, 32, 4, 2, 1, 4)   \
  X("m16n8k8.row.col.f32.tf32.tf32.f32", F32, F32, F32, 32, 4, 4, 2, 4)   \
  BYTES(X, "m16n8k16", 2, 1)                                              \
  BYTES(X, "m16n8k32", 4, 2)                                              \
  X("m8n8k4.row.col.f32.f16.f16.f32", F16, F16, F32, 32, 8, 2, 2, 8)      \
  X("m8n8k4.col.row.f32.f16.f16.f16", F16, F16, F16, 32, 8, 2, 2, 4)      \
  X("m8n8k4.row.row.f16.f16.f16.f16", F16, F16, F16, 32, 4, 2, 2, 4)      \
  X("m8n8k4.col.col.f16.f16.f16.f16", F16, F16, F16, 32, 4, 2, 2, 4)      \
  X("m8n8k4.row.col.f64.f64.f64.f64", F64, F64, F64, 64, 2, 1, 1, 2)      \
  X("m8n8k4.row.col.rz.f64.f64.f64.f64", F64, F64, F64, 64, 2, 1, 1, 2)   \
  X("m16n8k4.row.col.rm.f64.f64.f64.f64", F64, F64, F64, 64, 4, 2, 1, 4)  \
  X("m16n8k8.row.col.rp.f64.f64.f64.f64", F64, F64, F64, 64, 4, 4, 2, 4)  \
  X("m16n8k16.row.col.rn.f64.f64.f64.f64", F64, F64, F64, 64, 4, 8, 4, 4) \
  INTEGERS(X, "m8n8k16", "8", 2, 1, 1)                                    \
  INTEGERS(X, "m16n8k16", "8", 4, 2, 1)                                   \
  INTEGERS(X, "m16n8k32", "8", 4, 4, 2)                                   \
  INTEGERS(X, "m8n8k32", "4", 2, 1, 1)                                    \
  INTEGERS(X, "m16n8k32", "4", 4, 2, 1)                                   \
  INTEGERS(X, "m16n8k64", "4", 4, 4, 2)                                   \
  BITS(X, "m8n8k128", 2, 1, 1)                                            \
  BITS(X, "m16n8k128", 4, 2, 1)                                           \
  BITS(X, "m16n8k256", 4, 4, 2)

__global__ void multiply(Lane* lanes, int form) {
  Lane* own = lanes + blockIdx.x * blockDim.x + threadIdx.x;
#define RUN(text, formatA, formatB, formatC, bits, d, a, b, c)                                             \
  if (form-- == 0)                                                                                         \
    asm volatile(                                                                                          \
        "{ .reg .b" #bits                                                                                  \
        " a<8>, b<4>, c<8>, d<8>;" MOVE##a(LOAD##bits, "a", "0") MOVE##b(LOAD##bits, "b", "64")            \
            MOVE##c(LOAD##bits, "c", "96") "mma.sync.aligned." text " " LIST##d("d") "," LIST##a(          \
                "a") "," LIST##b("b") "," LIST##c("c") ";" MOVE##d(STORE##bits, "d", "160") "}" ::"l"(own) \
        : "memory");
  FORMS(RUN)
}

struct Format {
  int exponentBits, fractionBits;
};
const Format F16{5, 10}, BF16{8, 7}, F32{8, 23}, F64{11, 52}, E4M3{4, 3}, E5M2{5, 2}, Bits{0, 31}, S32{0, 0};

enum Kind { Exact, Ordinary, Spread, Tiny, Huge, Sparse, Special, kKinds };

uint64_t next() {
  static uint64_t state;
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

uint64_t number(Format format, Kind kind, bool isSum) {
  int top = (1 << format.exponentBits) - 1, bias = top / 2, noise = next() % 1024;
  // Where a factor's exponent must be for products to reach the ends of the range.
  int reach = isSum || format.exponentBits < 8 ? bias : bias / 2;
  int exponent = kind == Spread   ? bias + noise % 25 - 12
                 : kind == Tiny   ? bias - reach + noise % 16 - 12
                 : kind == Huge   ? bias + reach - noise % 8
                 : kind == Sparse ? noise * top / 1024
                                  : bias + noise % 3 - 1;
  exponent = exponent < 0 ? 0 : exponent >= top ? top - 1 : exponent;
  uint64_t fraction = next() >> (64 - format.fractionBits);
  if (kind == Exact) fraction &= 1ull << (format.fractionBits - 1);
  if (kind >= Tiny && next() % 8 < (kind == Sparse ? 6 : 2)) exponent = fraction = 0;
  if (kind == Special && next() % 64 == 0)
    exponent = top, fraction = next() % 4 ? 0 : (1ull << format.fractionBits) - 1;
  return (next() % 2 << format.exponentBits | exponent) << format.fractionBits | fraction;
}

uint64_t fill(Format format, Kind kind, bool isSum) {
  if (!format.exponentBits)
    return isSum && kind >= Tiny ? 0x80000000 + (int64_t(next()) >> (43 + 2 * kind)) : next();
  uint64_t value = 0;
  for (int at = 0; at < 32; at += 1 + format.exponentBits + format.fractionBits)
    value |= number(format, kind, isSum) << at;
  return value;
}

int main(int argc, char** argv) {
  struct Form {
    const char* text;
    Format a, b, c;
  };
#define DESCRIBE(text, a, b, c, ...) {text, a, b, c},
  const Form forms[] = {FORMS(DESCRIBE)};
  const int kThreads = 256;
  std::vector<Lane> lanes(kKinds * kThreads);
  const size_t bytes = lanes.size() * sizeof(Lane);
  Lane* device;
  cudaMalloc(&device, bytes);
  FILE* record = argc > 1 ? fopen(argv[1], "wb") : nullptr;

  for (const Form& form : forms) {
    for (size_t i = 0; i < lanes.size(); ++i) {
      Kind kind = Kind(i / kThreads);
      lanes[i] = {};
      for (uint64_t& value : lanes[i].a) value = fill(form.a, kind, false);
      for (uint64_t& value : lanes[i].b) value = fill(form.b, kind, false);
      for (uint64_t& value : lanes[i].c) value = fill(form.c, kind, true);
    }
    cudaMemcpy(device, lanes.data(), bytes, cudaMemcpyHostToDevice);
    multiply<<<kKinds, kThreads>>>(device, &form - forms);
    if (cudaMemcpy(lanes.data(), device, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    if (record) fwrite(lanes.data(), 1, bytes, record);

    printf("%-44s", form.text);
    for (int kind = 0; kind < kKinds; ++kind) {
      uint64_t digest = 0;
      for (int i = 0; i < kThreads; ++i)
        for (uint64_t value : lanes[kind * kThreads + i].d) {
          if (value << 1 > 0x7ffull << 53) value = ~0ull;  // which NaN a double is stays unspecified
          digest = (digest ^ value) * 0x9e3779b97f4a7c15;
          digest ^= digest >> 32;
        }
      printf(" %08x", unsigned(digest));
    }
    printf("\n");
  }
  if (record) fclose(record);
}
