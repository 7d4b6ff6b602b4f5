// Pinned transfers in CUDA C. The arguments are the names of cases.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

void check(cudaError_t code) {
  if (code != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(code));
    exit(1);
  }
}

int main(int count, char **names) {
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  puts("ready");
  fflush(stdout);
  if (getchar() == EOF) return 0;
  for (int pass = 0; pass < 2; pass++)
    for (int i = 1; i < count; i++) {
      std::string name = names[i];
      if (name.rfind("pinned", 0) != 0) continue;
      size_t size = std::stoul(name.substr(name.rfind(' ')));
      void *host, *device;
      check(cudaMallocHost(&host, size));
      check(cudaMalloc(&device, size));
      bool up = name.find("upload") != std::string::npos;
      std::vector<double> times;
      for (double spent = 0; times.size() < 7 || spent < 12000; spent += times.back()) {
        auto start = std::chrono::steady_clock::now();
        check(cudaMemcpyAsync(up ? device : host, up ? host : device, size, up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, stream));
        check(cudaStreamSynchronize(stream));
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
      }
      std::sort(times.begin(), times.end());
      printf("%s=%f\n", names[i], times[times.size() / 2]);
      check(cudaFreeHost(host));
      check(cudaFree(device));
    }
}
