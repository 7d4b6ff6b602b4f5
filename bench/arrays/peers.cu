// CUB's side of the cases that are named as arguments; peers.go has the protocol. Its results and scratch
// memory are allocated beforehand. Each result is checked at a few places.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <map>
#include <string>
#include <thrust/iterator/counting_iterator.h>
#include <vector>

__host__ __device__ float value(long long i) {
  unsigned long long x = (i + 1) * 0x9E3779B97F4A7C15ull;
  x = (x ^ x >> 32) * 0xD6E8FEB86659FD93ull;
  return float((x ^ x >> 32) * 0xD6E8FEB86659FD93ull >> 40) / (1 << 24);
}

__host__ __device__ bool flag(long long i) { return value(~i) < 0.5f; }

__global__ void fill(float *a, bool *mask) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = value(i), mask[i] = flag(i);
}

struct Small {
  __device__ bool operator()(float x) const { return x < 0.5f; }
};

void check(cudaError_t code) {
  if (code != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(code));
    exit(1);
  }
}

template <class T> T *allocate(size_t n) {
  T *p;
  check(cudaMalloc(&p, n * sizeof(T)));
  return p;
}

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
  const int most = 1 << 28;
  size_t room = size_t(5) * most;
  float *a = allocate<float>(most), *out = allocate<float>(most);
  bool *mask = allocate<bool>(most);
  long long *places = allocate<long long>(most), *count;
  int *bins = allocate<int>(256);
  char *scratch = allocate<char>(room);
  check(cudaMallocHost(&count, sizeof *count));
  fill<<<most / 256, 256>>>(a, mask);

  auto nearHalf = [](double x, int n) { return std::abs(x / n - 0.5) < 0.01; };
  auto last = [](int n, auto keep) {
    while (!keep(--n)) {}
    return n;
  };
  std::map<std::string, Operation> operations = {
      {"copy",
       {[&](int n) { return cudaMemcpyAsync(out, a, n * sizeof *a, cudaMemcpyDeviceToDevice); },
        [&](int n) { return at(out, n - 1) == value(n - 1); }}},
      {"sum",
       {[&](int n) { return cub::DeviceReduce::Sum(scratch, room, a, out, n); }, [&](int n) { return nearHalf(at(out, 0), n); }}},
      {"argmin",
       {[&](int n) { return cub::DeviceReduce::ArgMin(scratch, room, a, out, places, n); },
        [&](int n) { return value(at(places, 0)) < 20.0 / n; }}},
      {"running sum, flat",
       {[&](int n) { return cub::DeviceScan::InclusiveSum(scratch, room, a, out, n); },
        [&](int n) { return at(out, 0) == value(0) && nearHalf(at(out, n - 1), n); }}},
      {"positions of true",
       {[&](int n) { return cub::DeviceSelect::Flagged(scratch, room, thrust::counting_iterator<long long>(0), mask, places, count, n); },
        [&](int n) { return nearHalf(*count, n) && at(places, *count - 1) == last(n, flag); }}},
      {"select by mask",
       {[&](int n) { return cub::DeviceSelect::Flagged(scratch, room, a, mask, out, count, n); },
        [&](int n) { return nearHalf(*count, n) && at(out, *count - 1) == value(last(n, flag)); }}},
      {"select by predicate",
       {[&](int n) { return cub::DeviceSelect::If(scratch, room, a, out, count, n, Small()); },
        [&](int n) { return nearHalf(*count, n) && at(out, *count - 1) == value(last(n, [](int i) { return value(i) < 0.5f; })); }}},
      {"sort, flat",
       {[&](int n) { return cub::DeviceRadixSort::SortKeys(scratch, room, a, out, n); },
        [&](int n) { return at(out, 0) < 20.0 / n && nearHalf(at(out, n / 2), 1) && at(out, n - 1) > 0.999; }}},
      {"histogram, 256 bins",
       {[&](int n) { return cub::DeviceHistogram::HistogramEven(scratch, room, a, bins, 257, 0.f, 1.f, n); },
        [&](int n) {
          long long total = 0;
          for (int i = 0; i < 256; i++) total += at(bins, i);
          return total == n;
        }}},
  };

  std::map<std::string, std::function<void()>> calls;
  for (std::string name : std::vector<std::string>(argv + 1, argv + argc)) {
    size_t space = name.rfind(' ');
    auto found = operations.find(name.substr(0, space));
    int rows, columns;
    if (found == operations.end() || sscanf(&name[space], "%dx%d", &rows, &columns) != 2) continue;
    calls[name] = [run = found->second.run, n = rows * columns] {
      check(run(n));
      check(cudaStreamSynchronize(0));
    };
    calls[name]();
    if (!found->second.right(rows * columns)) {
      fprintf(stderr, "%s: wrong result\n", name.c_str());
      return 1;
    }
  }
  puts("ready");
  fflush(stdout);
  if (getchar() == EOF) return 0;
  auto pass = [](const std::string &name, const std::function<void()> &call) {
    std::vector<double> times;
    for (double spent = 0; times.size() < 7 || spent < 12e3; spent += times.back()) {
      auto start = std::chrono::steady_clock::now();
      call();
      times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    printf("%s=%f\n", name.c_str(), times[times.size() / 2]);
  };
  for (int i = 0; i < 2; i++)
    for (auto &[name, call] : calls) pass(name, call);
}
