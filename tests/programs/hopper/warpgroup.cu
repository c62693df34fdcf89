// flags: -lcuda
// wgmma in every type and layout, on operands of several kinds. Each digest covers all the bits of the
// results, so the expected output, which is an H200's, pins down rounding as well as layouts. With a file's
// name as its argument, it also writes the operands and results there.
#include <cuda.h>

#include <string>

#include "../device/digest.h"
#include "../runtime/expect.h"

using std::string;
using std::to_string;

constexpr int kSharedBytes = 40 << 10, kStartOfB = 16 << 10;

struct Operands {
  u64 descriptorA, descriptorB;  // their addresses count from `shared`
  u64 adds, padding;
  unsigned char shared[kSharedBytes];
  unsigned a[4][128], d[128 * 128];  // by register and thread
};
static_assert(offsetof(Operands, adds) == 16 && offsetof(Operands, shared) == 32 && kSharedBytes == 40960,
              "the kernel's PTX has these numbers");

struct Form {
  int columns;
  const char *d, *a, *b;
  const char* flags;  // the operands after scale-d
  bool registersOfA = false;
  const char* suffix = "";
  const char* sequel = "";  // more instructions
};

struct Element {
  const char* name;
  int bits, exponentBits;
};

Element elementNamed(const string& name) {
  for (Element each : {Element{"f32", 32, 8},
                       {"tf32", 32, 8},
                       {"f16", 16, 5},
                       {"bf16", 16, 8},
                       {"e4m3", 8, 4},
                       {"e5m2", 8, 5},
                       {"s32", 32, 0},
                       {"b1", 1, 0}})
    if (name == each.name) return each;
  return {"", 8, 0};
}

string instructionOf(const Form& form) {
  return "m64n" + to_string(form.columns) + "k" + to_string(256 / elementNamed(form.a).bits) + "." + form.d +
         "." + form.a + "." + form.b + form.suffix;
}

CUfunction build(const Form& form) {
  string sums, loads, stores;
  for (int i = 0; i < form.columns * elementNamed(form.d).bits / 64; ++i) {
    string name = "d" + to_string(i), place = "[own+" + to_string(offsetof(Operands, d) + 512 * i) + "]";
    sums += (i ? "," : "") + name;
    loads += "ld.global.b32 " + name + "," + place + ";\n";
    stores += "st.global.b32 " + place + "," + name + ";\n";
  }
  for (int i = 0; i < 4; ++i)
    loads +=
        "ld.global.b32 a" + to_string(i) + ",[own+" + to_string(offsetof(Operands, a) + 512 * i) + "];\n";
  string ptx = R"(.version 8.4
    .target sm_90a
    .address_size 64
    .entry multiply(.param .u64 operands) .maxnreg 168 {
      .shared .align 1024 .b8 tile[40960];
      .reg .b64 all, own, at, from, to, start, da, db;
      .reg .b32 thread, word, d<128>, a<4>;
      .reg .pred p;
      ld.param.u64 all, [operands];
      mov.u32 thread, %tid.x;
      mul.wide.u32 at, thread, 4;
      add.u64 own, all, at;
      mov.u64 start, tile;
    fill:
      add.u64 from, all, at;
      add.u64 to, start, at;
      ld.global.b32 word, [from+32];
      st.shared.b32 [to], word;
      add.u64 at, at, 512;
      setp.lt.u64 p, at, 40960;
      @p bra fill;
      fence.proxy.async;
      bar.sync 0;
      shr.u64 start, start, 4;
      ld.global.v2.u64 {da, db}, [all];
      add.u64 da, da, start;
      add.u64 db, db, start;
      ld.global.u32 word, [all+16];
      setp.ne.u32 p, word, 0;
    )" + loads +
               "wgmma.fence.sync.aligned;\nwgmma.mma_async.sync.aligned." + instructionOf(form) + " {" +
               sums + "}," + (form.registersOfA ? "{a0,a1,a2,a3}" : "da") + ",db,p" + form.flags +
               ";\nwgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;\n" + form.sequel +
               stores + "}";
  CUmodule module;
  CUfunction function = nullptr;
  EXPECT_EQ(cuModuleLoadData(&module, ptx.c_str()), CUDA_SUCCESS);
  EXPECT_EQ(cuModuleGetFunction(&function, module, "multiply"), CUDA_SUCCESS);
  return function;
}

enum Kind { Ordinary, Spread, Tiny, Anything, kKinds };

void randomize(void* data, size_t bytes, Element element, Kind kind, u64& seed) {
  int size = (element.bits + 7) / 8, shift = element.bits - 1 - element.exponentBits;
  int bias = (1 << element.exponentBits >> 1) - 1, spread = kind == Ordinary ? 2 : bias < 15 ? 6 : 7;
  for (size_t at = 0; at < bytes; at += size) {
    u64 bits = mix(++seed), exponent = (bits >> 40) % (2 * spread + 1) + (kind == Tiny ? 0 : bias - spread);
    if (element.exponentBits && kind != Anything)
      bits = (bits & ~((2ull * bias + 1) << shift)) | exponent << shift;
    if (!element.exponentBits && size == 4 && kind == Spread) bits = 0x7fff0000 + bits % 0x20000;
    memcpy(static_cast<char*>(data) + at, &bits, size);
  }
}

u64 descriptor(u64 start, u64 leading, u64 stride, u64 swizzle, u64 firstRow = 0) {
  return start / 16 | leading / 16 << 16 | stride / 16 << 32 | firstRow << 49 | swizzle << 62;
}

Operands host, *device;
FILE* dump;

void run(CUfunction function, const Form& form, Kind kind, u64 a, u64 b, bool adds = true) {
  static u64 seed = 0;
  host.descriptorA = a, host.descriptorB = b + kStartOfB / 16, host.adds = adds;
  randomize(host.shared, kStartOfB, elementNamed(form.a), kind, seed);
  randomize(host.a, sizeof host.a, elementNamed(form.a), kind, seed);
  randomize(host.shared + kStartOfB, kSharedBytes - kStartOfB, elementNamed(form.b), kind, seed);
  size_t bytes = form.columns * elementNamed(form.d).bits * 8;
  randomize(host.d, bytes, elementNamed(form.d), adds ? kind : Anything, seed);
  if (dump) fwrite(&host, offsetof(Operands, d) + bytes, 1, dump);
  OK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
  void* arguments[] = {&device};
  EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr), CUDA_SUCCESS);
  OK(cudaMemcpy(host.d, device->d, bytes, cudaMemcpyDeviceToHost));
  if (dump) fwrite(host.d, bytes, 1, dump);
  printf(" %06llx", hashOfWords(host.d, bytes / 4) >> 40);
}

void printName(const Form& form) {
  printf("%s%s%s:", instructionOf(form).c_str(), form.flags, form.registersOfA ? " from registers" : "");
}

int main(int count, char** words) {
  if (count > 1) dump = fopen(words[1], "wb");
  device = deviceArray<Operands>(1);
  for (Form form : {Form{16, "f32", "f16", "f16", ",1,1,0,0"},
                    {24, "f16", "f16", "f16", ",-1,1,0,0"},
                    {256, "f32", "bf16", "bf16", ",1,-1,0", true},
                    {8, "f32", "tf32", "tf32", ",-1,-1"},
                    {40, "f32", "tf32", "tf32", ",1,1", true},
                    {16, "f32", "e4m3", "e4m3", ",1,1"},
                    {16, "f32", "e5m2", "e4m3", ",-1,1", true},
                    {16, "f16", "e4m3", "e5m2", ",1,1"},
                    {24, "s32", "s8", "u8", ""},
                    {48, "s32", "u8", "u8", "", true, ".satfinite"},
                    {32, "s32", "b1", "b1", "", false, ".and.popc"}}) {
    CUfunction function = build(form);
    printName(form);
    u64 plain = descriptor(0, 128, 256, 0);
    for (int kind = 0; kind < kKinds; ++kind) run(function, form, Kind(kind), plain, plain);
    run(function, form, Ordinary, plain, plain, false);
    puts("");
  }
  for (Form form : {Form{72, "f32", "f16", "f16", ",1,1,0,0"},
                    {72, "f32", "bf16", "bf16", ",1,1,1,1"},
                    {8, "f32", "f16", "f16", ",1,1,1", true}}) {
    CUfunction function = build(form);
    printName(form);
    const bool transposed = string(form.flags).back() == '1';
    for (int swizzle = 0; swizzle < 4; ++swizzle) {
      printf("\n  swizzle %d:", swizzle);
      run(function, form, Ordinary, descriptor(0, 2048, 1024, swizzle),
          descriptor(1024, 3072, 1024, swizzle));
      // Further along the depth; then patterns that start at other rows, with and without saying so.
      if (!transposed)
        run(function, form, Ordinary, descriptor(32, 16, 1024, swizzle), descriptor(96, 16, 2048, swizzle));
      run(function, form, Ordinary, descriptor(128, 2048, 1024, swizzle),
          descriptor(640, 1024, 2048, swizzle));
      run(function, form, Ordinary, descriptor(128, 2048, 1024, swizzle, 1),
          descriptor(640, 1024, 2048, swizzle, 5));
    }
    puts("");
  }
  // Registers that two instructions name in different orders.
  Form twice{16, "f32", "f16", "f16", ",1,1,0,0"};
  twice.sequel = R"(setmaxnreg.dec.sync.aligned.u32 64;
    wgmma.fence.sync.aligned;
    wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {d5,d2,d7,d0},db,da,1,1,1,0,0;
    wgmma.commit_group.sync.aligned;
    wgmma.wait_group.sync.aligned 0;)";
  printf("regrouped:");
  run(build(twice), twice, Ordinary, descriptor(0, 128, 256, 0), descriptor(0, 128, 256, 0));
  puts("");
  if (dump) fclose(dump);
}
