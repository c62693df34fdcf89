#include "tiles/hopper_kernel.h"

template const void* heddle::tiles::hopper::kernel<64>();
