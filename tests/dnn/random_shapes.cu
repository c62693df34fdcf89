// flags: -std=c++17 -O1 -lcudnn
// Checks cuDNN on seeded random shapes, strides and types, against its own arithmetic in doubles.
//
//     random_shapes [--nvidia] CASES [SEED [FAMILY]]
//
// NVIDIA's toolkit builds it too. With --nvidia, the cases that the library declines are counted and skipped.
#include "arithmetic.h"
#include "layers.h"
#include "rnn.h"
#include "versions.h"
#include "windows.h"

struct Family {
  std::string name;
  void (*check)();
  int tenths;  // of CASES
};

const Family families[] = {
    {"convolution", checkConvolution, 20},  {"pooling", checkPooling, 30},
    {"activation", checkActivation, 10},    {"softmax", checkSoftmax, 20},
    {"batch-norm", checkBatchNorm, 10},     {"lrn", checkLrn, 10},
    {"dropout", checkDropout, 10},          {"arithmetic", checkArithmetic, 10},
    {"reduction", checkReduction, 20},      {"rnn", checkRnn, 10},
    {"searches", checkSearches, 1},         {"normalization-calls", checkNormalizationCalls, 1},
#ifdef cudnnSetRNNDescriptor
    {"rnn-version-7", checkRnnVersion7, 3},
#endif
};

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  againstNvidia = !arguments.empty() && arguments[0] == "--nvidia";
  arguments.erase(arguments.begin(), arguments.begin() + againstNvidia);
  if (arguments.empty()) return puts("usage: random_shapes [--nvidia] CASES [SEED [FAMILY]]"), 2;
  int cases = std::stoi(arguments[0]), seed = arguments.size() > 1 ? std::stoi(arguments[1]) : 1,
      failures = 0;
  if (cudnnCreate(&handle) || cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) ||
      cudnnSetStream(handle, stream))
    return 2;

  for (const Family& family : families) {
    if (arguments.size() > 2 && arguments[2] != family.name) continue;
    int agreed = 0, declined = 0, total = (cases * family.tenths + 9) / 10;
    for (int index = 0; index < total; ++index) {
      generator.seed(seed * 1000003 + (&family - families) * 10007 + index);
      story.clear();
      try {
        family.check();
        ++agreed;
      } catch (const Declined&) {
        ++declined;
      } catch (const Mismatch& mismatch) {
        ++failures;
        printf("%s, case %d: %s\n  with%s\n", family.name.c_str(), index, mismatch.what.c_str(),
               story.c_str());
      }
    }
    printf("%s: %d of %d agree", family.name.c_str(), agreed, total - declined);
    declined ? printf(", and %d were declined\n", declined) : puts("");
    fflush(stdout);
  }
  return failures > 0;
}
