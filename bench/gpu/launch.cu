// What a launch costs the host, and how long it takes to come back.
#include "arrays.h"

namespace bench {
namespace {

__global__ void count(float* launches) { ++*launches; }

// Few enough in a row that the driver's queue never fills.
template <class Call>
void measureOnHost(const char* name, const Array<float>& launches, Call call) {
  constexpr int kRounds = 101, kCalls = 200;
  std::vector<double> times(kRounds);
  for (double& time : times) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kCalls; ++i) call();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / kCalls;
    CHECK(cudaDeviceSynchronize());
  }
  std::sort(times.begin(), times.end());
  print("launch", name, times[kRounds / 2], launches);
}

}  // namespace
}  // namespace bench

int main() {
  bench::Array<float> launches(1, 1);
  auto launch = [&] { bench::count<<<1, 1>>>(launches.data()); };
  bench::measureOnHost("launch", launches, launch);
  bench::measureOnHost("launch and wait", launches, [&] {
    launch();
    CHECK(cudaDeviceSynchronize());
  });
}
