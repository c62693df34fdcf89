// WMMA in every type and shape, each order of operand, and from global and shared memory.
#include <mma.h>
#include <stdio.h>

#include <type_traits>

using namespace nvcuda::wmma;

const int kStride = 48, kSize = 32 * kStride;

template <class Order>
__host__ __device__ int at(int row, int column) {
  return std::is_same<Order, row_major>::value ? row * kStride + column : column * kStride + row;
}

__host__ __device__ int valueAt(int index, int salt) { return (index * index + salt * index / 3) % 7; }

// The product is taken twice, from global and then from shared memory, onto an accumulator from memory.
template <int M, int N, int K, class Element, class Stored, class Sum, class OrderA, class OrderB>
__global__ void multiply(char* memory, layout_t order, int* counts) {
  __shared__ __align__(32) Stored shared[2 * kSize];
  Stored* global = reinterpret_cast<Stored*>(memory);
  Sum* sums = reinterpret_cast<Sum*>(global + 2 * kSize);
  for (int i = threadIdx.x; i < 2 * kSize; i += 32) shared[i] = global[i] = Stored(float(valueAt(i, 1)));
  for (int i = threadIdx.x; i < kSize; i += 32) sums[i] = Sum(float(valueAt(i, 2)));
  __syncthreads();

  fragment<matrix_a, M, N, K, Element, OrderA> a;
  fragment<matrix_b, M, N, K, Element, OrderB> b;
  fragment<accumulator, M, N, K, Sum> c, d;
  load_matrix_sync(c, sums, kStride, order);
  load_matrix_sync(a, global, kStride);
  load_matrix_sync(b, global + kSize, kStride);
  mma_sync(d, a, b, c);
  load_matrix_sync(a, shared, kStride);
  load_matrix_sync(b, shared + kSize, kStride);
  mma_sync(d, a, b, d);
  fill_fragment(c, Sum(3.0f));
  for (int i = 0; i < d.num_elements; ++i) d.x[i] += c.x[i];
  store_matrix_sync(sums, d, kStride, order);
  __syncthreads();

  for (int i = threadIdx.x; i < M * N; i += 32) {
    const int row = i / N, column = i % N;
    const int place = order == mem_row_major ? at<row_major>(row, column) : at<col_major>(row, column);
    int expected = valueAt(place, 2) + 3;
    for (int k = 0; k < K; ++k)
      expected += 2 * valueAt(at<OrderA>(row, k), 1) * valueAt(kSize + at<OrderB>(k, column), 1);
    atomicAdd(counts, float(sums[place]) == expected);
  }
  if (threadIdx.x == 0) counts[1] = a.num_elements, counts[2] = b.num_elements, counts[3] = c.num_elements;
}

// Programs use the accumulator's layout, though it is undocumented.
__global__ void layout(float* matrix) {
  for (int i = threadIdx.x; i < 256; i += 32) matrix[i] = i;
  __syncthreads();
  fragment<accumulator, 16, 16, 16, float> c;
  load_matrix_sync(c, matrix, 16, mem_row_major);
  if (threadIdx.x != 5) return;
  printf("lane 5 holds %g %g %g %g %g %g %g %g\n", c.x[0], c.x[1], c.x[2], c.x[3], c.x[4], c.x[5], c.x[6],
         c.x[7]);
  printf("tf32 %.9g\n", __float_to_tf32(c.x[0] / 7));
}

char* memory;
int* counts;

template <int M, int N, int K, class Element, class Sum, class Stored = Element>
void test(const char* name) {
  int host[4];
  cudaMemset(counts, 0, sizeof host);
  multiply<M, N, K, Element, Stored, Sum, row_major, col_major><<<1, 32>>>(memory, mem_row_major, counts);
  multiply<M, N, K, Element, Stored, Sum, col_major, row_major><<<1, 32>>>(memory, mem_col_major, counts);
  cudaMemcpy(host, counts, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s %dx%dx%d: %d of %d right, elements %d %d %d\n", name, M, N, K, host[0], 2 * M * N, host[1],
         host[2], host[3]);
}

int main() {
  cudaMalloc(&memory, 3 * kSize * 8);
  cudaMalloc(&counts, 16);
  test<16, 16, 16, half, float>("half");
  test<32, 8, 16, half, half>("half into half");
  test<8, 32, 16, half, float>("half");
  test<16, 16, 16, signed char, int>("int8");
  test<8, 32, 16, unsigned char, int>("uint8");
  test<32, 8, 16, nv_bfloat16, float>("bfloat16");
  test<16, 16, 8, precision::tf32, float, float>("tf32");
  test<8, 8, 4, double, double>("double");
  layout<<<1, 32>>>(reinterpret_cast<float*>(memory));
  cudaDeviceSynchronize();
}
