"""The peers in Python. The arguments are a peer's name and the names of cases.

Each operation takes the inputs and gives a new array. It is checked against NumPy's on a small shape.
"""

import dataclasses
import functools
import sys
import types
from collections.abc import Callable

import harness
import numpy as np

f32 = np.float32


def like_numpy(xp, rng):
    """The operations of NumPy, and of CuPy, which has the same interface."""

    def softmax(v):
        e = v.a - v.a.max(-1, keepdims=True)
        xp.exp(e, out=e)
        e /= e.sum(-1, keepdims=True)
        return e

    def squared_gap(v):
        d = v.a - v.b
        return xp.square(d, out=d).sum()

    return {
        "copy": lambda v: v.a.copy(),
        "x+x": lambda v: v.a + v.a,
        "seven-step map": lambda v: xp.sqrt(v.a * v.a + v.b * v.b) * f32(0.5) + xp.exp(-v.a),
        "sum": lambda v: v.a.sum(),
        "sum of (a-b)^2": squared_gap,
        "sum, last axis": lambda v: v.a.sum(1),
        "sum, first axis": lambda v: v.a.sum(0),
        "argmin": lambda v: v.a.argmin(),
        "running sum, flat": lambda v: v.flat.cumsum(),
        "running sum, last axis": lambda v: v.a.cumsum(1),
        "running sum, first axis": lambda v: v.a.cumsum(0),
        "softmax, last axis": softmax,
        "transposed copy": lambda v: xp.ascontiguousarray(v.a.T),
        "reversed copy": lambda v: v.flat[::-1].copy(),
        "positions of true": lambda v: xp.nonzero(v.mask)[0],
        "select by mask": lambda v: v.flat[v.mask] if xp is not np else np.compress(v.mask, v.flat),
        "sort, flat": lambda v: xp.sort(v.flat),
        "histogram, 256 bins": lambda v: xp.histogram(v.flat, 256, (0, 1))[0],
        "uniform random": lambda v: rng.random(v.a.shape, dtype=f32),
        "normal random": lambda v: rng.standard_normal(v.a.shape, dtype=f32),
    }


@dataclasses.dataclass
class Peer:
    operations: dict
    uniform: Callable = lambda shape: np.random.default_rng().random(shape, dtype=f32)
    upload: Callable = np.asarray
    download: Callable = np.asarray
    sync: Callable = lambda: None
    compiles_in_threads: bool = False


def numpy_peer():
    return Peer(like_numpy(np, np.random.default_rng(1)))


def cupy_peer():
    import cupy as cp

    operations = like_numpy(cp, cp.random.default_rng(1))
    # cuRAND's own generator is quicker than the one that imitates NumPy's.
    operations["uniform random"] = lambda v: cp.random.random_sample(v.a.shape, dtype=f32)
    operations["normal random"] = lambda v: cp.random.standard_normal(v.a.shape, dtype=f32)
    return Peer(operations, lambda shape: cp.random.random_sample(shape, dtype=f32), cp.asarray, cp.asnumpy,
                cp.cuda.Device().synchronize, compiles_in_threads=True)


def torch_peer(compiled=False):
    import torch

    operations = {
        "copy": lambda v: v.a.clone(),
        "x+x": lambda v: v.a + v.a,
        "seven-step map": lambda v: torch.sqrt(v.a * v.a + v.b * v.b) * 0.5 + torch.exp(-v.a),
        "sum": lambda v: v.a.sum(),
        "sum of (a-b)^2": lambda v: (v.a - v.b).square().sum(),
        "sum, last axis": lambda v: v.a.sum(1),
        "sum, first axis": lambda v: v.a.sum(0),
        "argmin": lambda v: v.a.argmin(),
        "running sum, flat": lambda v: v.flat.cumsum(0),
        "running sum, last axis": lambda v: v.a.cumsum(1),
        "running sum, first axis": lambda v: v.a.cumsum(0),
        "softmax, last axis": lambda v: v.a.softmax(1),
        "transposed copy": lambda v: v.a.t().contiguous(),
        "reversed copy": lambda v: v.flat.flip(0),
        "positions of true": lambda v: v.mask.nonzero(),
        "select by mask": lambda v: v.flat.masked_select(v.mask),
        "sort, flat": lambda v: v.flat.sort().values,
        "histogram, 256 bins": lambda v: v.flat.histc(256, 0, 1),
        "uniform random": lambda v: torch.rand_like(v.a),
        "normal random": lambda v: torch.randn_like(v.a),
    }
    if compiled:
        fusable = ["x+x", "seven-step map", "sum", "sum of (a-b)^2", "sum, last axis", "sum, first axis",
                   "softmax, last axis", "transposed copy", "reversed copy"]
        operations = {name: torch.compile(operations[name], dynamic=False) for name in fusable}
    stream = torch.cuda.current_stream()  # its synchronize is quicker than torch.cuda's
    return Peer(operations, lambda shape: torch.rand(shape, device="cuda"), lambda x: torch.from_numpy(x).cuda(),
                lambda x: x.cpu().numpy(), stream.synchronize)


def numba_peer():
    import numba
    from numba import prange

    parallel = numba.njit(parallel=True, error_model="numpy")
    reordering = numba.njit(parallel=True, error_model="numpy", fastmath={"reassoc"})  # so that sums are vectors

    @parallel
    def copy(x, out):
        for i in prange(len(x)):
            out[i] = x[i]

    @parallel
    def seven_steps(a, b, out):
        for i in prange(len(a)):
            out[i] = np.sqrt(a[i] * a[i] + b[i] * b[i]) * f32(0.5) + np.exp(-a[i])

    @reordering
    def total(a):
        s = f32(0)
        for i in prange(len(a)):
            s += a[i]
        return s

    @reordering
    def squared_gap(a, b):
        s = f32(0)
        for i in prange(len(a)):
            s += (a[i] - b[i]) * (a[i] - b[i])
        return s

    @reordering
    def running_sum(a, out):
        rows, columns = a.shape
        ends = np.empty(rows, f32)
        for y in prange(rows):
            s = f32(0)
            for x in range(columns):
                s += a[y, x]
            ends[y] = s
        starts = ends.cumsum() - ends
        for y in prange(rows):
            t = starts[y]
            for x in range(columns):
                t += a[y, x]
                out[y, x] = t

    @reordering
    def softmax(a, out):
        for y in prange(len(a)):
            top, s = a[y, 0], f32(0)
            for x in range(a.shape[1]):
                top = max(top, a[y, x])
            for x in range(a.shape[1]):
                out[y, x] = np.exp(a[y, x] - top)
                s += out[y, x]
            for x in range(a.shape[1]):
                out[y, x] /= s

    @parallel
    def transpose(a, out):
        rows, columns = a.shape
        for block in prange((columns + 31) // 32):
            for top in range(0, rows, 32):
                for x in range(32 * block, min(32 * block + 32, columns)):
                    for y in range(top, min(top + 32, rows)):
                        out[x, y] = a[y, x]

    @parallel
    def select(a, mask):
        rows, columns = a.shape
        counts = np.empty(rows, np.int64)
        for y in prange(rows):
            counts[y] = np.count_nonzero(mask[y])
        ends = counts.cumsum()
        out = np.empty(ends[-1], f32)
        for y in prange(rows):
            k, x = ends[y] - counts[y], 0
            while k < ends[y]:  # with no branch on the mask
                out[k] = a[y, x]
                k, x = k + mask[y, x], x + 1
        return out

    @parallel
    def normal(out):
        for i in prange(len(out)):
            out[i] = np.random.standard_normal()

    def filling(shape, f, *args):
        out = np.empty(shape, f32)  # NumPy asks for huge pages, and Numba does not
        f(*args, out)
        return out

    return Peer({
        "copy": lambda v: filling(v.a.size, copy, v.flat),
        "seven-step map": lambda v: filling(v.a.size, seven_steps, v.flat, v.b.ravel()),
        "sum": lambda v: total(v.flat),
        "sum of (a-b)^2": lambda v: squared_gap(v.flat, v.b.ravel()),
        "running sum, flat": lambda v: filling(v.a.shape, running_sum, v.a),
        "softmax, last axis": lambda v: filling(v.a.shape, softmax, v.a),
        "transposed copy": lambda v: filling(v.a.shape[::-1], transpose, v.a),
        "select by mask": lambda v: select(v.a, v.mask.reshape(v.a.shape)),
        "normal random": lambda v: filling(v.a.size, normal),
    })


def inputs(a, b):
    return types.SimpleNamespace(a=a, b=b, flat=a.reshape(-1), mask=b.reshape(-1) < 0.5)


def check(p, name):
    a, b = np.random.default_rng(2).random((2, 300, 500), dtype=f32)
    got = p.download(p.operations[name](inputs(p.upload(a), p.upload(b)))).ravel()
    want = np.ravel(numpy_peer().operations[name](inputs(a, b)))
    if name.endswith("random"):
        got, want = [got.size, got.mean(), got.std()], [want.size, want.mean(), want.std()]
    np.testing.assert_allclose(got, want, rtol=1e-3, atol=0.02 if name.endswith("random") else 1e-6, err_msg=name)


def main(peer_name, *names):
    p = {"NumPy": numpy_peer, "Numba": numba_peer, "CuPy": cupy_peer, "PyTorch": torch_peer,
         "compiled": lambda: torch_peer(True)}[peer_name]()
    cases = {name: case for name in names if (case := name.rsplit(" ", 1))[0] in p.operations}
    shapes = {shape: tuple(map(int, shape.split("x"))) for _, shape in cases.values()}
    data = {text: inputs(p.uniform(shape), p.uniform(shape)) for text, shape in shapes.items()}

    def prepare(name):
        operation, shape = cases[name]
        check(p, operation)
        return functools.partial(p.operations[operation], data[shape])

    harness.serve(list(cases), prepare, p.sync, threads=8 if p.compiles_in_threads else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
