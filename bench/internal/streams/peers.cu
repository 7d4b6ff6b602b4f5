// Pinned transfers in CUDA C.
#include "harness.cuh"

int main(int count, char **names) {
  ready(count, names);
  for (const std::string &name : wanted) {
    if (name.rfind("pinned", 0) != 0) continue;
    size_t size = std::stoul(name.substr(name.rfind(' ')));
    char *host, *device = allocate<char>(size);
    check(cudaMallocHost(&host, size));
    bool up = name.find("upload") != std::string::npos;
    measure(name, [&] { check(cudaMemcpyAsync(up ? device : host, up ? host : device, size, up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, stream)); });
    check(cudaFreeHost(host));
    check(cudaFree(device));
  }
}
