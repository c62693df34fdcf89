// The program around one benchmark. It prints lines of `name value`, which bench/run reads.
#include <getopt.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <new>
#include <stdexcept>
#include <string>
#include <thread>

#include "device.h"

namespace bench {
namespace {

constexpr char kUsage[] = R"(options:
  --openmp     time the OpenMP loop instead of the kernel
  --check      afterwards, compare the kernel's results with the loop's
  --events     time the kernel with a GPU's events
  --idle       afterwards, sleep and report the share of a core used meanwhile
  --repeats N  timed runs, after one that warms up (default 9)
  --scale S    multiply the work by S (default 1)
)";

struct {
  bool openMp = false, check = false, idle = false, events = false;
  int repeats = 9;
  double scale = 1;
} options;

struct Array {
  void *host, *device;
  size_t bytes;
  Role role;
  bool floating;
};
std::vector<Array> arrays;

bool parseOptions(int count, char** words) {
  const option known[] = {{"openmp", no_argument, nullptr, 'o'},
                          {"check", no_argument, nullptr, 'c'},
                          {"idle", no_argument, nullptr, 'i'},
                          {"repeats", required_argument, nullptr, 'r'},
                          {"scale", required_argument, nullptr, 's'},
                          {"events", no_argument, nullptr, 'e'},
                          {}};
  for (int found; (found = getopt_long(count, words, "", known, nullptr)) != -1;) {
    switch (found) {
      case 'o': options.openMp = true; break;
      case 'c': options.check = true; break;
      case 'e': options.events = true; break;
      case 'i': options.idle = true; break;
      case 'r': options.repeats = std::atoi(optarg); break;
      case 's': options.scale = std::atof(optarg); break;
      default: return false;
    }
  }
  return optind == count && options.repeats > 0 && options.scale > 0 && !(options.openMp && options.check);
}

template <class Action>
void printMedianTime(Action action) {
  action();
  std::vector<double> seconds(options.repeats);
  std::clock_t before = std::clock();
  for (double& taken : seconds) {
    auto started = std::chrono::steady_clock::now();
    action();
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  }
  std::printf("cpu_seconds %.9f\n",
              static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / options.repeats);
  std::sort(seconds.begin(), seconds.end());
  std::printf("seconds %.9f\n", seconds[seconds.size() / 2]);
}

void printIdleShare() {
  std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::printf("idle_share %.6f\n", static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

// Each array is held twice, on the host and on the device.
void printMemory() {
  size_t own = 0;
  for (const Array& array : arrays) own += 2 * array.bytes;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("own_bytes %zu\npeak_bytes %ld\n", own, usage.ru_maxrss * 1024);
}

template <class T>
void compare(const Array& array, double tolerance, double mayDisagree) {
  std::vector<T> actual(array.bytes / sizeof(T));
  device::download(actual.data(), array.device, array.bytes);
  const T* expected = static_cast<const T*>(array.host);
  double largest = 0;
  for (size_t i = 0; i < actual.size(); i++) largest = std::max(largest, std::fabs(expected[i] * 1.0));
  if (largest == 0 || std::isinf(largest)) throw std::runtime_error("the loop's results prove nothing");
  size_t wrong = 0, first = 0;
  for (size_t i = 0; i < actual.size(); i++) {
    bool agrees = std::fabs(actual[i] * 1.0 - expected[i]) <= tolerance * largest;
    if (!agrees && !wrong++) first = i;
  }
  if (wrong <= mayDisagree * actual.size()) return;
  throw std::runtime_error(std::to_string(wrong) + " of " + std::to_string(actual.size()) +
                           " results disagree; at " + std::to_string(first) + " the kernel has " +
                           std::to_string(actual[first]) + " and the loop " +
                           std::to_string(expected[first]));
}

void checkResults(const Work& work) {
  for (const Array& array : arrays)
    if (array.role == Role::Output) device::upload(array.device, array.host, array.bytes);
  device::launchAndWait();
  work.loop(work.loopState);
  for (const Array& array : arrays) {
    if (array.role != Role::Output) continue;
    if (array.floating)
      compare<float>(array, work.launch.tolerance, work.launch.mayDisagree);
    else
      compare<int>(array, 0, work.launch.mayDisagree);
  }
}

std::vector<Argument> deviceArguments(const Work& work) {
  std::vector<Argument> arguments(work.arguments, work.arguments + work.argumentCount);
  for (Argument& argument : arguments) {
    if (!argument.pointer) continue;
    void* host = *static_cast<void**>(argument.value);
    auto array = std::find_if(arrays.begin(), arrays.end(), [&](const Array& a) { return a.host == host; });
    if (array == arrays.end()) throw std::runtime_error("a pointer is not from input() or output()");
    argument.value = &array->device;
  }
  return arguments;
}

}  // namespace

float random(float low, float high) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return low + (high - low) * static_cast<float>(state >> 44) * 0x1p-20f;
}

int scaled(double size, int step) {
  double result = std::ceil(size * options.scale / step) * step;
  if (result > 1 << 30) throw std::runtime_error("--scale is too large for 32-bit indices");
  return static_cast<int>(result);
}

void* allocate(size_t bytes, Role role, bool floating) {
  void* host = operator new(bytes, std::align_val_t(256));  // as cudaMalloc aligns
  std::memset(host, 0, bytes);
  arrays.push_back({host, nullptr, bytes, role, floating});
  return host;
}

void measure(const Work& work) {
  if (options.openMp) return printMedianTime([&] { work.loop(work.loopState); });
  for (Array& array : arrays) {
    array.device = device::allocate(array.bytes);
    device::upload(array.device, array.host, array.bytes);
  }
  std::vector<Argument> arguments = deviceArguments(work);
  device::prepare(work, arguments);
  if (options.events)
    std::printf("seconds %.9f\n", device::secondsBetweenEvents());
  else
    printMedianTime(device::launchAndWait);
  printMemory();
  if (options.idle) printIdleShare();
  // Last, because OpenMP's threads spin for a while after their first loop.
  if (options.check) checkResults(work);
}

}  // namespace bench

int main(int count, char** words) try {
  if (!bench::parseOptions(count, words)) return std::fputs(bench::kUsage, stderr), 2;
  bench::describe();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", words[0], error.what());
  return 1;
}
