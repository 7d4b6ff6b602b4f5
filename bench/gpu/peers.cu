// The twins of the kernels in kernels.go: the same algorithms and groups, with 32-bit indices,
// restricted pointers and no checks. Prints a line "name=microseconds" for each.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/block/block_reduce.cuh>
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

__global__ void naiveProduct(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void nbody(int n, const float4 *__restrict__ bodies, float4 *__restrict__ accelerations) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 on = bodies[i], a = {};
  for (int j = 0; j < n; j++) {
    float4 b = bodies[j];
    float dx = b.x - on.x, dy = b.y - on.y, dz = b.z - on.z, d2 = dx * dx + dy * dy + dz * dz + 0.01f;
    float s = b.w / (d2 * sqrtf(d2));
    a.x += dx * s, a.y += dy * s, a.z += dz * s;
  }
  accelerations[i] = a;
}

struct Weights {
  float w[5][5];
};

__global__ void blur(Weights weights, int n, const float *__restrict__ image, float *__restrict__ out) {
  int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= n || x >= n) return;
  float sum = 0;
  for (int dy = 0; dy < 5; dy++)
    for (int dx = 0; dx < 5; dx++) sum += weights.w[dy][dx] * image[min(max(y + dy - 2, 0), n - 1) * n + min(max(x + dx - 2, 0), n - 1)];
  out[y * n + x] = sum;
}

__global__ void sparse(int n, const int *__restrict__ starts, const int *__restrict__ columns, const float *__restrict__ values,
                       const float *__restrict__ x, float *__restrict__ y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__global__ void bands(int n, int perRow, int *starts, int *columns) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k <= n) starts[k] = k * perRow;
  columns[k] = (k / perRow + k % perRow * 1000) % n;
}

__global__ void groupSums(const int4 *__restrict__ x, int *__restrict__ sums) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage storage;
  int4 v = x[blockIdx.x * blockDim.x + threadIdx.x];
  int sum = Reduce(storage).Sum(v.x + v.y + v.z + v.w);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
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
  measure("naive", [&] { naiveProduct<<<cover(2000, 1), rows, 0, stream>>>(2000, x, y, z); });
  measure("nbody", [&] { nbody<<<256, 256, 0, stream>>>(1 << 16, (float4 *)x, (float4 *)z); });
  Weights weights;
  std::fill_n(&weights.w[0][0], 25, 0.3f);
  measure("blur", [&] { blur<<<cover(8000, 1), rows, 0, stream>>>(weights, 8000, x, z); });
  measure("groupsums", [&] { groupSums<<<n / 1024, 256, 0, stream>>>((int4 *)x, (int *)z); });
  const int height = 1 << 23;
  int *columns = (int *)y, *starts = columns + n / 2;
  bands<<<height * 9 / 256, 256, 0, stream>>>(height, 9, starts, columns);
  measure("sparse", [&] { sparse<<<height / 256, 256, 0, stream>>>(height, starts, columns, x, x + n / 2, z); });
  scramble<<<1024, 256, 0, stream>>>(1 << 24, (double *)y);
  measure("stencil64 256", [&] { stencil<<<cover(256, 256), rows, 0, stream>>>(256, (double *)y, (double *)z); });

  cudaFunction_t empty;
  check(cudaGetFuncBySymbol(&empty, (const void *)nothing));
  auto launch = [&] { check(cuLaunchKernel(empty, 1, 1, 1, 256, 1, 1, 0, stream, nullptr, nullptr)); };
  measure("enqueue", launch, 201, 200);
  measure("launch", launch, 2000);
}
