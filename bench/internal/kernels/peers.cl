// The twins of the cases in openclcases.go. Like Go, they round a*b+c twice.
#pragma OPENCL FP_CONTRACT OFF

kernel void saxpy(int rows, int columns, float a, global const float *x, global float *y) {
  int i = get_global_id(0);
  if (i < columns) y[i] += a * x[i];
}

kernel void planeStencil(int rows, int columns, global const float *u, global float *next) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= columns - 1 || y >= rows - 1) return;
  int i = y * columns + x;
  next[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - columns] + u[i + columns]);
}

kernel void mandelbrot(int rows, int columns, float scale, int limit, global int *steps) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows) return;
  float cr = column * scale - 2, ci = row * scale - 1.5f, zr = 0, zi = 0;
  int n = 0;
  while (n < limit && zr * zr + zi * zi <= 4) {
    float r = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = r;
    n++;
  }
  steps[row * columns + column] = n;
}
