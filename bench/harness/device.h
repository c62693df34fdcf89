// Where kernels run. A benchmark is linked with cuda.cu or with opencl.cpp, never both, so that one
// system's idle threads cannot take cores from the other. A failure ends the program.
#pragma once

#include <vector>

#include "benchmark.h"

namespace bench::device {

void* allocate(size_t bytes);
void upload(void* to, const void* from, size_t bytes);
void download(void* to, void* from, size_t bytes);

// Pointers among the arguments are results of allocate(). The arguments outlive the launches.
void prepare(const Work& work, const std::vector<Argument>& arguments);
void launchAndWait();

// Of one launch among many, by a GPU's own clock.
double secondsBetweenEvents();

}  // namespace bench::device
