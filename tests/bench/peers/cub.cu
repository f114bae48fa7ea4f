/* peer-cub DEVICE COUNT OUT: the sparse search with cub::DeviceSelect::If. Prints its seconds. */

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <vector>

#define DEVICE __device__
#include "work.h"

struct IsHit {
  ulong first; /* a multiple of 2^32 */

  template <typename Index> __device__ bool operator()(Index index) const
  {
    return is_hit(sizeof index == 4 ? first >> 32 << 32 | index : index);
  }
};

static void check(cudaError_t status)
{
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
  }
}

/* The best of three searches, in chunks whose indices fit `Index`. */
template <typename Index> static double search(ulong count, ulong chunk, std::vector<ulong> &hits)
{
  thrust::counting_iterator<Index> indices(0);
  size_t room = chunk / 10000 + 1000, scratch_bytes = 0;
  std::vector<Index> part(room);
  void *scratch = nullptr;
  Index *found = nullptr;
  long *n_found = nullptr, n = 0;
  double best_s = INFINITY;

  check(cudaMalloc(&found, room * sizeof(Index)));
  check(cudaMalloc(&n_found, sizeof n));
  check(cub::DeviceSelect::If(scratch, scratch_bytes, indices, found, n_found, chunk, IsHit{0}));
  check(cudaMalloc(&scratch, scratch_bytes));

  for (int attempt = 0; attempt < 3; attempt++) {
    auto start = std::chrono::steady_clock::now();

    hits.clear();
    for (ulong first = 0; first < count; first += chunk) {
      check(cub::DeviceSelect::If(scratch, scratch_bytes, indices, found, n_found,
                                  std::min(chunk, count - first), IsHit{first}));
      check(cudaMemcpy(&n, n_found, sizeof n, cudaMemcpyDeviceToHost));
      check(cudaMemcpy(part.data(), found, n * sizeof(Index), cudaMemcpyDeviceToHost));
      for (long i = 0; i < n; i++)
        hits.push_back(first + part[i]);
    }
    best_s = std::min(
        best_s, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best_s;
}

int main(int argc, char **argv)
{
  cudaDeviceProp device;
  std::vector<ulong> hits;

  if (argc != 4)
    return 2;
  for (int number = 0;; number++) {
    if (cudaGetDeviceProperties(&device, number) != cudaSuccess) {
      fputs("not a CUDA device", stderr);
      return 77;
    }
    if (strcmp(device.name, argv[1]) == 0) {
      check(cudaSetDevice(number));
      break;
    }
  }

  /* Whichever is faster: one call, or the narrow indices that CUB is tuned best for. */
  ulong count = strtoul(argv[2], nullptr, 10);
  double wide_s = search<ulong>(count, count, hits);
  double narrow_s = search<uint>(count, std::min(count, 1ul << 32), hits);

  std::ofstream(argv[3], std::ios::binary).write((char *)hits.data(), hits.size() * sizeof(ulong));
  printf("%.9f\n", std::min(wide_s, narrow_s));
}
