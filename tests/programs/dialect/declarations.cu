// Declarations that nvcc accepts and clang alone does not.
#include <cstdio>

#ifdef __CUDA_ARCH__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif
BOTH_SIDES int triple(int v) { return 3 * v; }
template <class T>
BOTH_SIDES T negated(T v) {
  return -v;
}

__device__ int later(int v);
template <class T>
struct Box {
  T value;
  __device__ T doubled() const;
  __host__ __device__ Box(T value);
};
template <class T>
T Box<T>::doubled() const {
  return 2 * value;
}
template <class T>
Box<T>::Box(T value) : value(value) {}

template <class T>
__device__ int code() {
  return 1;
}
template <>
int code<float>() {
  return 2;
}

template <class T>
struct Fixed {
  void neverInstantiated() { this->absent(); }
};

struct Tally {
  int n;
  __device__ Tally() : n(-1) {}
};
__shared__ Tally everywhere;

template <class T>
__device__ T& scratch() {
  __shared__ T one, two;
  return threadIdx.x ? one : two;
}

__global__ void use(double real) {
  extern __shared__ int plain;  // it has a size, so this defines it
  struct {
    int whole;
  } narrowed = {real};
  register int counter = narrowed.whole;
  plain = counter;
  everywhere.n = 5;
  scratch<Tally>().n = 6;
  scratch<int>() = 7;
  printf("%d %d %d %d %d\n", triple(2), negated(4), later(1), Box<int>(21).doubled(), code<float>());
  printf("%d %d %d %d\n", plain, everywhere.n, scratch<Tally>().n, scratch<int>());
}

int later(int v) { return v + 10; }

int main() {
  use<<<1, 1>>>(4.75);
  cudaDeviceSynchronize();
  printf("%d %d\n", triple(5), Box<int>(8).value);
}
