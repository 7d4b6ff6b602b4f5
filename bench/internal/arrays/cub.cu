// CUB's side of the cases that are named as arguments. Its results and scratch
// memory are allocated beforehand. Each result is checked at a few places.
#include "harness.cuh"
#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <map>
#include <regex>
#include <thrust/iterator/counting_iterator.h>

__host__ __device__ bool flag(long long i) { return uniform(~i) < 0.5f; }

__global__ void fill(float *a, bool *mask) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = uniform(i), mask[i] = flag(i);
}

struct Small {
  __device__ bool operator()(float x) const { return x < 0.5f; }
};

template <class T> T at(const T *p, size_t i) {
  T v;
  check(cudaMemcpy(&v, p + i, sizeof v, cudaMemcpyDeviceToHost));
  return v;
}

struct Operation {
  std::function<cudaError_t(int n)> run;
  std::function<bool(int n)> right;
};

int main(int argc, char **argv) {
  ready(argc, argv);
  const int most = 1 << 28;
  size_t room = size_t(5) * most;
  float *a = allocate<float>(most), *out = allocate<float>(most);
  bool *mask = allocate<bool>(most);
  long long *places = allocate<long long>(most), *count;
  int *bins = allocate<int>(256);
  char *scratch = allocate<char>(room);
  check(cudaMallocHost(&count, sizeof *count));
  fill<<<most / 256, 256, 0, stream>>>(a, mask);

  auto nearHalf = [](double x, int n) { return std::abs(x / n - 0.5) < 0.01; };
  auto last = [](int n, auto keep) {
    while (!keep(--n)) {}
    return n;
  };
  std::map<std::string, Operation> operations = {
      {"copy",
       {[&](int n) { return cudaMemcpyAsync(out, a, n * sizeof *a, cudaMemcpyDeviceToDevice, stream); },
        [&](int n) { return at(out, n - 1) == uniform(n - 1); }}},
      {"sum",
       {[&](int n) { return cub::DeviceReduce::Sum(scratch, room, a, out, n, stream); }, [&](int n) { return nearHalf(at(out, 0), n); }}},
      {"argmin",
       {[&](int n) { return cub::DeviceReduce::ArgMin(scratch, room, a, out, places, n, stream); },
        [&](int n) { return uniform(at(places, 0)) < 20.0 / n; }}},
      {"running sum",
       {[&](int n) { return cub::DeviceScan::InclusiveSum(scratch, room, a, out, n, stream); },
        [&](int n) { return at(out, 0) == uniform(0) && nearHalf(at(out, n - 1), n); }}},
      {"positions of true",
       {[&](int n) { return cub::DeviceSelect::Flagged(scratch, room, thrust::counting_iterator<long long>(0), mask, places, count, n, stream); },
        [&](int n) { return nearHalf(*count, n) && at(places, *count - 1) == last(n, flag); }}},
      {"select by mask",
       {[&](int n) { return cub::DeviceSelect::Flagged(scratch, room, a, mask, out, count, n, stream); },
        [&](int n) { return nearHalf(*count, n) && at(out, *count - 1) == uniform(last(n, flag)); }}},
      {"select by predicate",
       {[&](int n) { return cub::DeviceSelect::If(scratch, room, a, out, count, n, Small(), stream); },
        [&](int n) { return nearHalf(*count, n) && at(out, *count - 1) == uniform(last(n, [](int i) { return uniform(i) < 0.5f; })); }}},
      {"sort",
       {[&](int n) { return cub::DeviceRadixSort::SortKeys(scratch, room, a, out, n, 0, 32, stream); },
        [&](int n) { return at(out, 0) < 20.0 / n && nearHalf(at(out, n / 2), 1) && at(out, n - 1) > 0.999; }}},
      {"histogram",
       {[&](int n) { return cub::DeviceHistogram::HistogramEven(scratch, room, a, bins, 257, 0.f, 1.f, n, stream); },
        [&](int n) {
          long long total = 0;
          for (int i = 0; i < 256; i++) total += at(bins, i);
          return total == n;
        }}},
  };

  const std::regex whole("(.*), float32 (\\d+)x(\\d+)");
  for (const std::string &name : wanted) {
    std::smatch parts;
    if (!std::regex_match(name, parts, whole) || !operations.count(parts[1])) continue;
    Operation &operation = operations[parts[1]];
    int n = std::stoi(parts[2]) * std::stoi(parts[3]);
    measure(name, [&] { check(operation.run(n)); });
    if (!operation.right(n)) {
      fprintf(stderr, "%s: wrong result\n", name.c_str());
      return 1;
    }
  }
}
