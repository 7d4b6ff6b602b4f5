// The twins of the kernels in kernels.go: the same algorithms and groups, with 32-bit indices,
// restricted pointers and no checks. Prints a line "name=microseconds" for each.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <string>
#include <vector>

__global__ void nothing() {}

__global__ void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void mandelbrot(int size, float scale, int limit, int *steps) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= size || column >= size) return;
  float cr = column * scale - 2, ci = row * scale - 1.5f, zr = 0, zi = 0;
  int n = 0;
  while (n < limit && zr * zr + zi * zi <= 4) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    n++;
  }
  steps[row * size + column] = n;
}

template <class T> __global__ void stencil(int n, const T *__restrict__ u, T *__restrict__ next) {
  int z = blockIdx.z, y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  int i = (z * n + y) * n + x;
  next[i] = u[i] + T(0.1) * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i]);
}

constexpr int tile = 128, depth = 16, side = 16, each = tile / side;

template <bool fused>
__global__ void __launch_bounds__(side *side)
    product(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
  __shared__ __align__(16) float as[depth][tile], bs[depth][tile];
  int ty = threadIdx.y, tx = threadIdx.x, gy = blockIdx.y, gx = blockIdx.x;
  float sums[each][each] = {};
  for (int k0 = 0; k0 < n; k0 += depth) {
#pragma unroll
    for (int i = 0; i < each; i++) {
      as[tx][i * side + ty] = a[(gy * tile + i * side + ty) * n + k0 + tx];
      bs[ty][i * side + tx] = b[(k0 + ty) * n + gx * tile + i * side + tx];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k++)
#pragma unroll
      for (int i = 0; i < each; i++)
#pragma unroll
        for (int j = 0; j < each; j++) {
          float x = as[k][ty * each + i], y = bs[k][tx * each + j];
          sums[i][j] = fused ? fmaf(x, y, sums[i][j]) : x * y + sums[i][j];
        }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < each; i++)
#pragma unroll
    for (int j = 0; j < each; j++) c[(gy * tile + ty * each + i) * n + gx * tile + tx * each + j] = sums[i][j];
}

template <class T> __global__ void scramble(size_t n, T *x) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x)
    x[i] = T((i * 0x9E3779B97F4A7C15ull ^ i * i) >> 40) / (1 << 24);
}

cudaStream_t stream;

void check(int code) {
  if (code != 0) {
    fprintf(stderr, "CUDA error %d\n", code);
    exit(1);
  }
}

// measure prints the median time of a call of work, made in bursts, with or without the synchronise after each burst.
template <class Work> void measure(std::string name, Work work, int repeats = 41, int burst = 1) {
  std::vector<double> times;
  for (int i = 0; i <= repeats; i++) {
    auto start = std::chrono::steady_clock::now();
    for (int j = 0; j < burst; j++) work();
    if (burst == 1) check(cuStreamSynchronize(stream));
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    check(cudaStreamSynchronize(stream));
    check(cudaGetLastError());
    if (i > 0) times.push_back(time.count() / burst);
  }
  std::sort(times.begin(), times.end());
  printf("%s=%f\n", name.c_str(), times[times.size() / 2]);
}

void launchCost(std::string name, const void *kernel, void **params) {
  cudaFunction_t f;
  check(cudaGetFuncBySymbol(&f, kernel));
  auto launch = [&] { check(cuLaunchKernel(f, 1, 1, 1, 256, 1, 1, 0, stream, params, nullptr)); };
  measure("enqueue " + name, launch, 201, 200);
  measure("launch " + name, launch, 2000);
}

int main() {
  using std::to_string;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const int n = 1 << 28;
  float *x, *y, *z;
  for (float **p : {&x, &y, &z}) {
    check(cudaMalloc(p, n * sizeof(float)));
    scramble<<<1024, 256, 0, stream>>>(n, *p);
  }
  for (size_t bytes : {size_t(4) * n, size_t(400000028), size_t(262144000), size_t(131072000), size_t(65536000)})
    measure("copy " + to_string(bytes), [&] { check(cudaMemcpyAsync(z, x, bytes, cudaMemcpyDeviceToDevice, stream)); });
  measure("saxpy", [&] { saxpy<<<n / 256, 256, 0, stream>>>(n, 3, x, z); });

  auto cover = [](int n, int planes) { return dim3((n + 63) / 64, (n + 3) / 4, planes); };
  const dim3 rows(64, 4), square(side, side);
  measure("mandelbrot 4096", [&] { mandelbrot<<<cover(4096, 1), rows, 0, stream>>>(4096, 3.f / 4096, 1000, (int *)z); });
  measure("mandelbrot 3001", [&] { mandelbrot<<<cover(3001, 1), rows, 0, stream>>>(3001, 3.f / 3001, 256, (int *)z); });
  measure("stencil32 601", [&] { stencil<<<cover(601, 601), rows, 0, stream>>>(601, x, z); });
  measure("product 2048", [&] { product<false><<<dim3(16, 16), square, 0, stream>>>(2048, x, y, z); });
  for (int size : {2048, 3968})
    measure("productfma " + to_string(size), [&] { product<true><<<dim3(size / tile, size / tile), square, 0, stream>>>(size, x, y, z); });
  scramble<<<1024, 256, 0, stream>>>(1 << 24, (double *)y);
  measure("stencil64 256", [&] { stencil<<<cover(256, 256), rows, 0, stream>>>(256, (double *)y, (double *)z); });

  int few = 256;
  float a = 3;
  void *params[] = {&few, &a, &x, &z};
  launchCost("empty", (const void *)nothing, nullptr);
  launchCost("saxpy", (const void *)saxpy, params);
}
