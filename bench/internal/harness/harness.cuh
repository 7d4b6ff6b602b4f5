// The side of the protocol in peers.go that all peers in CUDA C++ share.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

inline cudaStream_t stream;
inline std::set<std::string> wanted;

inline void check(cudaError_t code) {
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

// uniform gives the numbers of Uniform in inputs.go.
__host__ __device__ inline float uniform(long long i) {
  unsigned long long x = (i + 1) * 0x9E3779B97F4A7C15ull;
  x = (x ^ x >> 32) * 0xD6E8FEB86659FD93ull;
  return float((x ^ x >> 32) * 0xD6E8FEB86659FD93ull >> 40) / (1 << 24);
}

// ready takes the names of the cases, and waits until nothing else is being timed.
inline void ready(int count, char **names) {
  wanted.insert(names + 1, names + count);
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  puts("ready");
  fflush(stdout);
  if (getchar() == EOF) exit(0);
}

// measure times work on the stream, if the case is wanted.
template <class Work> void measure(const std::string &name, Work work) {
  for (int pass = 0; pass < 2 && wanted.count(name); pass++) {
    work();
    check(cudaDeviceSynchronize());
    std::vector<double> times;
    for (double spent = 0; times.size() < 7 || spent < 12e3; spent += times.back()) {
      auto start = std::chrono::steady_clock::now();
      work();
      check(cudaStreamSynchronize(stream));
      times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    check(cudaGetLastError());
    std::sort(times.begin(), times.end());
    printf("%s=%f\n", name.c_str(), times[times.size() / 2]);
  }
}
