// The twins of the kernels in kernels.go and reference.go: the same algorithms and groups, with 32-bit
// indices, restricted pointers and no checks.
#include "harness.cuh"
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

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

__global__ void copy(int n, const float *__restrict__ x, float *__restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i];
}

struct Triple {
  const float *a, *b;
  float *sum;
};

template <int count> struct Triples {
  Triple of[count];
};

template <int count> __global__ void addTriples(int n, const __grid_constant__ Triples<count> triples) {
  const Triple &own = triples.of[blockIdx.y];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) own.sum[i] = own.a[i] + own.b[i];
}

template <int count> void measureTriples(const float *x, const float *y, float *z) {
  const int n = 3072 * 1536;
  Triples<count> triples;
  for (int k = 0; k < count; k++) triples.of[k] = {x + k * n, y + k * n, z + k * n};
  measure("triples by value " + std::to_string(count), [&] { addTriples<<<dim3(n / 256, count), 256, 0, stream>>>(n, triples); });
}

constexpr int nodes = 5, states = 5, metrics = 11, volume = nodes * nodes * nodes;

__global__ void __launch_bounds__(nodes *nodes)
    volumeTerm(const float *__restrict__ derivative, const float *__restrict__ geometry, const float *__restrict__ q, float *__restrict__ rhs) {
  __shared__ float d[nodes][nodes], f[states][nodes][nodes], g[states][nodes][nodes];
  int e = blockIdx.x, j = threadIdx.x / nodes, i = threadIdx.x % nodes;
  d[j][i] = derivative[j * nodes + i];
  float sums[states][nodes] = {};
#pragma unroll
  for (int k = 0; k < nodes; k++) {
    int node = (k * nodes + j) * nodes + i;
    float m[metrics - 1], u[states], flux[3][states], h[states];
    for (int c = 0; c < metrics - 1; c++) m[c] = geometry[(e * metrics + c) * volume + node];
    for (int s = 0; s < states; s++) u[s] = q[(e * states + s) * volume + node];
    float inverse = 1 / (u[0] + 1), pressure = 0.4f * (u[4] - (u[1] * u[1] + u[2] * u[2] + u[3] * u[3]) * inverse / 2);
    for (int a = 0; a < 3; a++) {
      float v = u[1 + a] * inverse;
      flux[a][0] = u[1 + a], flux[a][1] = v * u[1], flux[a][2] = v * u[2], flux[a][3] = v * u[3], flux[a][4] = v * (u[4] + pressure);
      flux[a][1 + a] += pressure;
    }
    __syncthreads();
    for (int s = 0; s < states; s++) {
      f[s][j][i] = m[9] * (m[0] * flux[0][s] + m[1] * flux[1][s] + m[2] * flux[2][s]);
      g[s][j][i] = m[9] * (m[3] * flux[0][s] + m[4] * flux[1][s] + m[5] * flux[2][s]);
      h[s] = m[9] * (m[6] * flux[0][s] + m[7] * flux[1][s] + m[8] * flux[2][s]);
    }
    __syncthreads();
    for (int n = 0; n < nodes; n++)
      for (int s = 0; s < states; s++) {
        sums[s][n] += d[k][n] * h[s];
        sums[s][k] += d[n][i] * f[s][j][n] + d[n][j] * g[s][n][i];
      }
  }
#pragma unroll
  for (int k = 0; k < nodes; k++) {
    int node = (k * nodes + j) * nodes + i;
    float scale = geometry[(e * metrics + metrics - 1) * volume + node];
    for (int s = 0; s < states; s++) rhs[(e * states + s) * volume + node] += scale * sums[s][k];
  }
}

__global__ void bitonicStep(int run, int gap, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, low = 2 * i - (i & (gap - 1));
  float a = x[low], b = x[low + gap];
  if ((a > b) == ((low & run) == 0)) x[low] = b, x[low + gap] = a;
}

__global__ void relax(int n, int via, float *distance) {
  int from = blockIdx.y * blockDim.y + threadIdx.y, to = blockIdx.x * blockDim.x + threadIdx.x;
  float through = distance[from * n + via] + distance[via * n + to];
  if (through < distance[from * n + to]) distance[from * n + to] = through;
}

constexpr int bytesEach = 64;

__global__ void countBytes(const uint4 *__restrict__ data, int *counts) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int round = 0; round < bytesEach / 16; round++) {
    uint4 v = data[(blockIdx.x * (bytesEach / 16) + round) * 256 + threadIdx.x];
    for (unsigned word : {v.x, v.y, v.z, v.w})
      for (int shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 255], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void scanGroups(int n, const int *__restrict__ x, int *__restrict__ out, int *__restrict__ totals) {
  using Scan = cub::BlockScan<int, 256, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int i = blockIdx.x * 256 + threadIdx.x, sum;
  Scan(storage).InclusiveSum(i < n ? x[i] : 0, sum);
  if (i < n) out[i] = sum;
  if (threadIdx.x == 255) totals[blockIdx.x] = sum;
}

__global__ void addOffsets(const int *__restrict__ offsets, int *__restrict__ out) {
  if (blockIdx.x > 0) out[blockIdx.x * 256 + threadIdx.x] += offsets[blockIdx.x - 1];
}

// draw is one block of Philox4x32-10.
__global__ void draw(uint2 key, float *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  uint4 c = {i, 0, 0, 0};
  for (int round = 0; round < 10; round++, key.x += 0x9E3779B9, key.y += 0xBB67AE85)
    c = {__umulhi(0xCD9E8D57, c.z) ^ c.y ^ key.x, 0xCD9E8D57 * c.z, __umulhi(0xD2511F53, c.x) ^ c.w ^ key.y, 0xD2511F53 * c.x};
  out[i] = float(c.x >> 8) / (1 << 24);
}

template <class T> __global__ void scramble(size_t n, T *x, float scale = 1) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x) x[i] = T(scale * uniform(i));
}

int main(int count, char **names) {
  using std::to_string;
  ready(count, names);
  const int n = 1 << 28, elements = 240000;
  float *x = allocate<float>(elements * metrics * volume), *y = allocate<float>(n), *z = allocate<float>(n);
  auto reset = [&] {
    scramble<<<1024, 256, 0, stream>>>(elements * metrics * volume, x);
    for (float *p : {y, z}) scramble<<<1024, 256, 0, stream>>>(n, p);
  };
  reset();
  measure("saxpy 2^28", [&] { saxpy<<<n / 256, 256, 0, stream>>>(n, 3, x, z); });
  auto cover = [](int n, int planes) { return dim3((n + 63) / 64, (n + 3) / 4, planes); };
  const dim3 rows(64, 4), square(side, side);
  measure("Mandelbrot 4096", [&] { mandelbrot<<<cover(4096, 1), rows, 0, stream>>>(4096, 3.f / 4096, 1000, (int *)z); });
  measure("Mandelbrot 3001", [&] { mandelbrot<<<cover(3001, 1), rows, 0, stream>>>(3001, 3.f / 3001, 256, (int *)z); });
  measure("stencil float32 601", [&] { stencil<<<cover(601, 601), rows, 0, stream>>>(601, x, z); });
  measure("product 2048, a*b+c", [&] { product<false><<<dim3(16, 16), square, 0, stream>>>(2048, x, y, z); });
  for (int size : {2048, 3968})
    measure("product " + to_string(size) + ", FMA", [&] { product<true><<<dim3(size / tile, size / tile), square, 0, stream>>>(size, x, y, z); });
  measure("naive product 2000", [&] { naiveProduct<<<cover(2000, 1), rows, 0, stream>>>(2000, x, y, z); });
  measure("n-body 65536", [&] { nbody<<<256, 256, 0, stream>>>(1 << 16, (float4 *)x, (float4 *)z); });
  Weights weights;
  std::fill_n(&weights.w[0][0], 25, 0.3f);
  for (int size : {2048, 8000}) measure("5x5 blur " + to_string(size), [&] { blur<<<cover(size, 1), rows, 0, stream>>>(weights, size, x, z); });
  measure("group sums 2^28", [&] { groupSums<<<n / 1024, 256, 0, stream>>>((int4 *)x, (int *)z); });

  measure("idle synchronise", [] {});
  measure("empty launch", [&] { nothing<<<1, 256, 0, stream>>>(); });
  for (auto name : {"copy 1000x512", "copy 1000x512, unchecked"}) measure(name, [&] { copy<<<2000, 256, 0, stream>>>(512000, x, z); });
  measure("one draw an item 1000x512", [&] { draw<<<2000, 256, 0, stream>>>({1, 2}, z); });
  measureTriples<1>(x, y, z), measureTriples<2>(x, y, z), measureTriples<3>(x, y, z);
  measure("volume term 240000", [&] { volumeTerm<<<elements, nodes * nodes, 0, stream>>>(y, x, y, z); });
  reset();
  measure("bitonic sort 2^20", [&] {
    copy<<<4096, 256, 0, stream>>>(1 << 20, x, z);
    for (int run = 2; run <= 1 << 20; run *= 2)
      for (int gap = run / 2; gap > 0; gap /= 2) bitonicStep<<<2048, 256, 0, stream>>>(run, gap, z);
  });
  measure("Floyd-Warshall 1024", [&] {
    copy<<<4096, 256, 0, stream>>>(1 << 20, x, z);
    for (int via = 0; via < 1024; via++) relax<<<cover(1024, 1), rows, 0, stream>>>(1024, via, z);
  });
  scramble<<<1024, 256, 0, stream>>>(1 << 26, (unsigned char *)y, 256);
  measure("histogram of 2^26 bytes", [&] {
    check(cudaMemsetAsync(z, 0, 256 * sizeof(int), stream));
    countBytes<<<(1 << 26) / bytesEach / 256, 256, 0, stream>>>((uint4 *)y, (int *)z);
  });
  measure("three-level prefix sum 2^22", [&] {
    int *out = (int *)z, *totals = out + (1 << 22), *sums = totals + (1 << 20), *top = sums + (1 << 20), *topSums = top + 256;
    scanGroups<<<1 << 14, 256, 0, stream>>>(1 << 22, (int *)y, out, totals);
    scanGroups<<<64, 256, 0, stream>>>(1 << 14, totals, sums, top);
    scanGroups<<<1, 256, 0, stream>>>(64, top, topSums, topSums + 256);
    addOffsets<<<64, 256, 0, stream>>>(topSums, sums);
    addOffsets<<<1 << 14, 256, 0, stream>>>(sums, out);
  });

  const int height = 1 << 23;
  int *columns = (int *)y, *starts = columns + n / 2;
  bands<<<height * 9 / 256, 256, 0, stream>>>(height, 9, starts, columns);
  measure("sparse rows 2^23x9", [&] { sparse<<<height / 256, 256, 0, stream>>>(height, starts, columns, x, x + n / 2, z); });
  scramble<<<1024, 256, 0, stream>>>(1 << 24, (double *)y);
  for (auto name : {"stencil float64 256", "stencil float64 256, unchecked"})
    measure(name, [&] { stencil<<<cover(256, 256), rows, 0, stream>>>(256, (double *)y, (double *)z); });
}
