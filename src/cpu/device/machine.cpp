#include "cpu/device/machine.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "support/error.h"
#include "support/settings.h"

namespace heddle::cpu {
namespace {

// The folders of this process's cgroup and its ancestors, in either version of the hierarchy.
std::vector<std::string> cgroupFolders(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream list("/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(list, id, ':') && std::getline(list, controllers, ':') && std::getline(list, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    std::string root = controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + controller;
    for (; path.starts_with('/'); path.erase(path.rfind('/'))) folders.push_back(root + path);
    folders.push_back(root);
  }
  return folders;
}

unsigned coresInQuota() {
  double least = 1e6;
  for (const std::string& folder : cgroupFolders("cpu")) {
    double quota = 0, period = 0;
    if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
      std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
      std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, std::ceil(quota / period));
  }
  return static_cast<unsigned>(least);
}

cpu_set_t affinityOf(pid_t process) {
  cpu_set_t mask;
  if (sched_getaffinity(process, sizeof mask, &mask) != 0) std::memset(&mask, 0xff, sizeof mask);
  return mask;
}

// Under OMP_PROC_BIND, OpenMP has bound the main thread to one of its places, and only it knows the rest.
cpu_set_t ownAffinity() {
  cpu_set_t mask = affinityOf(getpid());
  auto countPlaces = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_num_places"));
  auto listCores = reinterpret_cast<void (*)(int, int*)>(dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids"));
  if (!countPlaces || !listCores || !(setting("OMP_PROC_BIND") || setting("OMP_PLACES"))) return mask;
  for (int place = 0; place < countPlaces(); ++place) {
    std::vector<int> cores(sysconf(_SC_NPROCESSORS_CONF), -1);
    listCores(place, cores.data());
    for (int core : cores)
      if (core >= 0) CPU_SET(core, &mask);
  }
  return mask;
}

unsigned countCores(const cpu_set_t& mask) {
  return std::min<long>(CPU_COUNT(&mask), sysconf(_SC_NPROCESSORS_CONF));
}

unsigned localRanks() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE",
                           "PALS_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"})
    if (auto value = setting(name)) return std::max(1ul, std::strtoul(value->c_str(), nullptr, 10));
  return 1;
}

unsigned usableCores(const cpu_set_t& affinity) {
  if (auto threads = numberSetting("HEDDLE_CPU_THREADS", 1, 1024)) return *threads;
  // A launcher that binds its ranks has already divided the cores, and its own mask is the whole.
  unsigned own = countCores(affinity);
  unsigned whole = std::min(std::max(own, countCores(affinityOf(getppid()))), coresInQuota());
  return std::max(1u, std::min(own, whole / localRanks()));
}

uint64_t containerMemory() {
  uint64_t least = UINT64_MAX;
  for (const std::string& folder : cgroupFolders("memory"))
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"})
      if (uint64_t limit = 0; std::ifstream(folder + file) >> limit) least = std::min(least, limit);
  return least;
}

Machine examine() {
  cpu_set_t affinity = ownAffinity();
  uint64_t physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  uint64_t contained = containerMemory();
  Machine found{affinity, usableCores(affinity), std::min(physical, contained), contained < physical};
  if (auto name = setting("HEDDLE_CPU_LIMITS")) {
    try {
      found.card = cardNamed(*name);
    } catch (const Error& error) {
      throw Error("HEDDLE_CPU_LIMITS: {}", error.what());
    }
    found.mostDeviceBytes = uint64_t{found.card.memoryGb} << 30;
  }
  if (rlimit limit; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    found.addressBytes = limit.rlim_cur;
    // The arena has a third, and leaves gaps between its buffers.
    found.mostDeviceBytes = std::min(found.mostDeviceBytes, found.addressBytes / 4);
  }
  found.cacheBytes = std::clamp(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE)),
                                1L << 20, 1L << 30);
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    std::string value = line.substr(std::min(line.size(), line.find(':') + 2));
    if (line.starts_with("model name")) found.processor = value;
  }
  return found;
}

}  // namespace

const Machine& machine() {
  static const Machine& found = *new Machine(examine());
  return found;
}

}  // namespace heddle::cpu
