"""The twins of the CPU's kernels in parallel Numba, in exact arithmetic and with no bounds checks.

Each gives its function, the arguments, and a check of the result against NumPy or plain Python.
"""

import math
import sys

import harness
import numba
import numpy as np
from numba import prange

f32 = np.float32
rng = np.random.default_rng(1)
parallel = numba.njit(parallel=True, error_model="numpy")
serial = numba.njit(error_model="numpy", inline="always")


def uniform(low, high, *shape):
    return rng.uniform(low, high, shape).astype(f32)


def mandelbrot():
    @serial
    def escape_time(y, x, side, steps):
        scale = f32(3) / f32(side)
        cr, ci = f32(x) * scale - f32(2), f32(y) * scale - f32(1.5)
        zr = zi = f32(0)
        for n in range(steps):
            rr, ii = zr * zr, zi * zi
            if rr + ii > f32(4):
                return n
            zr, zi = rr - ii + cr, f32(2) * zr * zi + ci
        return steps

    @parallel
    def run(side, steps, counts):
        with numba.parallel_chunksize(4):  # rows differ in cost
            for y in prange(side):
                for x in range(side):
                    counts[y, x] = escape_time(y, x, side, steps)

    counts = np.zeros((2048, 2048), np.int32)
    return run, (2048, 256, counts), lambda: all(
        counts[700, x] == escape_time.py_func(700, x, 2048, 256) for x in range(0, 2048, 16))


def nbody():
    @parallel
    def run(bodies, out):
        for i in prange(len(bodies)):
            x, y, z = bodies[i, 0], bodies[i, 1], bodies[i, 2]
            ax = ay = az = f32(0)
            for j in range(len(bodies)):
                dx, dy, dz = bodies[j, 0] - x, bodies[j, 1] - y, bodies[j, 2] - z
                rr = dx * dx + dy * dy + dz * dz + f32(0.01)
                f = bodies[j, 3] / (rr * np.sqrt(rr))
                ax += f * dx
                ay += f * dy
                az += f * dz
            out[i, 0], out[i, 1], out[i, 2] = ax, ay, az

    bodies, out = uniform(0, 1, 8192, 4), np.zeros((8192, 3), f32)
    d = bodies[:, :3] - bodies[5, :3]
    want = (d * (bodies[:, 3] / ((d * d).sum(1) + 0.01) ** 1.5)[:, None]).sum(0)
    return run, (bodies, out), lambda: np.allclose(out[5], want, rtol=1e-3, atol=0.1)


def blackscholes():
    @serial
    def price(spot, strike, years):
        spread = f32(0.3) * f32(math.sqrt(years))
        d1 = (f32(math.log(spot / strike)) + f32(0.065) * years) / spread
        n1 = f32(0.5) + f32(0.5) * f32(math.erf(d1 * f32(0.70710678)))
        n2 = f32(0.5) + f32(0.5) * f32(math.erf((d1 - spread) * f32(0.70710678)))
        return spot * n1 - strike * f32(math.exp(f32(-0.02) * years)) * n2

    @parallel
    def run(spot, strike, years, out):
        for i in prange(len(out)):
            out[i] = price(spot[i], strike[i], years[i])

    n = 1 << 22
    inputs, out = (uniform(5, 30, n), uniform(1, 100, n), uniform(0.25, 10, n)), np.zeros(n, f32)
    return run, (*inputs, out), lambda: all(
        abs(out[i] - price.py_func(*(x[i] for x in inputs))) < 1e-4 for i in range(100))


def tiledproduct():
    @parallel
    def run(a, b, c):
        n = len(a)
        for i in prange(n):
            for j in range(n):
                c[i, j] = 0
            for k in range(n):
                s = a[i, k]
                for j in range(n):
                    c[i, j] += s * b[k, j]

    a, b, c = uniform(-1, 1, 512, 512), uniform(0, 1, 512, 512), np.zeros((512, 512), f32)
    return run, (a, b, c), lambda: np.allclose(c[7], (a[7, :, None] * b).sum(0), atol=1e-3)


def blur():
    weights = np.array([1, 4, 6, 4, 1], np.int32)

    @parallel
    def run(src, dst):
        side = len(src)
        for y in prange(side):
            for x in range(side):
                total = 0
                for dy in range(5):
                    row = min(max(y + dy - 2, 0), side - 1)
                    for dx in range(5):
                        total += weights[dy] * weights[dx] * src[row, min(max(x + dx - 2, 0), side - 1)]
                dst[y, x] = total >> 8

    src, dst = rng.integers(0, 256, (2048, 2048), np.uint8), np.zeros((2048, 2048), np.uint8)
    return run, (src, dst), lambda: dst[9, 9] == (np.outer(weights, weights) * src[7:12, 7:12]).sum() >> 8


def collatz():
    @parallel
    def run(out):
        for i in prange(len(out)):
            n, steps = np.int64(i) + 1, 0
            while n != 1:
                n = n >> 1 if n & 1 == 0 else 3 * n + 1
                steps += 1
            out[i] = steps

    out = np.zeros(1 << 20, np.int32)
    return run, (out,), lambda: out[26] == 111


def groupsums():
    @parallel
    def run(data, sums):
        for g in prange(len(sums)):
            total = 0
            for k in range(data.shape[1]):
                total += data[g, k]
            sums[g] = total

    data, sums = rng.integers(0, 1000, (1 << 14, 256), np.int32), np.zeros(1 << 14, np.int32)
    return run, (data, sums), lambda: (sums == data.sum(1)).all()


def histogram():
    @parallel
    def run(data, counts):
        for p in prange(len(data)):
            for k in range(data.shape[1]):
                counts[p, data[p, k]] += 1

    data, counts = rng.integers(0, 256, (64, 1 << 18), np.uint8), np.zeros((64, 256), np.int32)
    return run, (data, counts), lambda: (counts.sum(0) == np.bincount(data.ravel())).all()


TWINS = {
    "Mandelbrot 2048": mandelbrot,
    "n-body 8192": nbody,
    "Black-Scholes 2^22": blackscholes,
    "tiled product 512": tiledproduct,
    "5x5 blur of bytes 2048": blur,
    "Collatz 2^20": collatz,
    "group sums 2^22": groupsums,
    "histogram of 2^24 bytes": histogram,
}


def prepare(name):
    run, args, right = TWINS[name]()
    run(*args)
    assert right(), f"{name}: wrong result"
    return lambda: run(*args)


if __name__ == "__main__":
    harness.serve(sys.argv[1:], prepare)
