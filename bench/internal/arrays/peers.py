"""The peers in Python. The arguments are a peer's name and the names of cases, as doc.go describes them.

Each operation takes the inputs of a case, and is checked against NumPy's on a small shape.
"""

import dataclasses
import functools
import math
import sys
import types
from collections.abc import Callable

import harness
import numpy as np

f32 = np.float32


@dataclasses.dataclass(frozen=True)
class Spec:
    op: str
    dtype: str
    shape: tuple
    axis: int | None
    view: str
    axes: tuple

    @staticmethod
    def parse(name):
        op, data, *rest = name.split(", ")
        dtype, shape = data.split()
        options = dict(option.split() for option in rest)
        axis = int(options.pop("axis")) if "axis" in options else None
        view, axes = next(iter(options.items()), ("", "0"))
        return Spec(op, dtype, tuple(map(int, shape.split("x"))), axis, view, tuple(map(int, axes.split("-"))))

    def viewing(self, x):
        if self.view == "permuted":
            return x.transpose(self.axes) if hasattr(x, "strides") else x.permute(self.axes)
        if self.view == "flipped" and not hasattr(x, "strides"):
            return x.flip(self.axes)  # PyTorch has no such view, so this copies
        step = {"flipped": slice(None, None, -1), "sliced": slice(1, None), "strided": slice(None, None, 2)}
        return x[(slice(None),) * self.axes[0] + (step[self.view],)] if self.view else x


class Inputs:
    """Its a, b and mask are the case's views, which are made at each use if that takes a copy."""

    def __init__(self, spec, arrays, copies):
        self.spec, self.axis, self.base, self.arrays = spec, spec.axis, arrays.a, arrays
        self.shape, self.dtype = tuple(spec.viewing(arrays.a).shape), arrays.a.dtype
        self.half, self.copies = 0.5 if "float" in spec.dtype else 128, copies
        if not copies:
            vars(self).update({name: spec.viewing(x) for name, x in vars(arrays).items()})

    def __getattr__(self, name):
        return self.spec.viewing(getattr(self.arrays, name))


def into(dst, src):
    dst[...] = src
    return dst


def like_numpy(xp, rng):
    """The operations of NumPy, and of CuPy, which has the same interface."""

    def softmax(v):
        e = v.a - v.a.max(v.axis, keepdims=True)
        xp.exp(e, out=e)
        e /= e.sum(v.axis, keepdims=True)
        return e

    def squared_gap(v):
        d = v.a - v.b
        return xp.square(d, out=d).sum(v.axis, dtype=v.dtype)

    def least(v):
        at = v.a.argmin(v.axis, keepdims=True)
        return xp.take_along_axis(v.a, at, v.axis) if v.axis is not None else v.a.ravel()[at]

    def drawn(f, v):
        return f(v.shape, dtype=f32).astype(v.dtype) if v.dtype == np.float16 else f(v.shape, dtype=v.dtype)

    def bits(v):
        return rng.integers(-(2**63), 2**63 - 1, v.shape, dtype=v.dtype)

    return {
        "copy": lambda v: v.a.copy(),
        "x+x": lambda v: v.a + v.a,
        "construct": lambda v: xp.ones(v.shape, v.dtype),
        "fill": lambda v: v.a.fill(1) or v.a,
        "assign": lambda v: into(v.a, v.b),
        "assign in place": lambda v: into(v.base, v.a if xp is np else v.a.copy()),
        "read 10 elements": lambda v: [v.a[0, i].item() for i in range(10)],
        "seven-step map": lambda v: xp.sqrt(v.a * v.a + v.b * v.b) * 0.5 + xp.exp(-v.a),
        "sum": lambda v: v.a.sum(v.axis, dtype=v.dtype),
        "sum of x+1": lambda v: (v.a + 1).sum(v.axis, dtype=v.dtype),
        "sum of (a-b)^2": squared_gap,
        "argmin": lambda v: v.a.argmin(v.axis),
        "minimum with position": least,
        "running sum": lambda v: v.a.cumsum(v.axis, dtype=v.dtype),
        "softmax": softmax,
        "positions of true": lambda v: xp.flatnonzero(v.mask),
        "positions of odd": lambda v: xp.flatnonzero(v.a & 1),
        "first true": lambda v: v.mask.argmax(),
        "first odd": lambda v: (v.a & 1).argmax(),
        "select by mask": lambda v: v.a[v.mask] if xp is not np else np.compress(v.mask.ravel(), v.a),
        "select by predicate": lambda v: v.a[v.a < v.half] if xp is not np else np.compress((v.a < v.half).ravel(), v.a),
        "sort": lambda v: xp.sort(v.a, v.axis),
        "histogram": lambda v: xp.histogram(v.a, 256, (0, 1))[0],
        "uniform random": lambda v: drawn(rng.random, v),
        "normal random": lambda v: drawn(rng.standard_normal, v),
        "uniform random in place": lambda v: rng.random(v.shape, dtype=v.dtype, out=v.a),
        "normal random in place": lambda v: rng.standard_normal(v.shape, dtype=v.dtype, out=v.a),
        "random bits": bits,
        "random bits in place": lambda v: into(v.a, bits(v)),
    }


@dataclasses.dataclass
class Peer:
    operations: dict
    uniform: Callable = lambda shape: np.random.default_rng().random(shape, dtype=f32)
    convert: Callable = lambda x, dtype: x.astype(dtype)
    upload: Callable = np.array
    download: Callable = np.asarray
    sync: Callable = lambda: None
    takes: Callable = lambda spec: True
    compiles_in_threads: bool = False


def numpy_peer():
    return Peer(like_numpy(np, np.random.default_rng(1)))


def cupy_peer():
    import cupy as cp

    # cuRAND's own generator is quicker than the one that imitates NumPy's, but cannot fill an array in place.
    quick = types.SimpleNamespace(random=cp.random.random_sample, standard_normal=cp.random.standard_normal)
    operations = like_numpy(cp, cp.random.default_rng(1))
    operations |= {name: f for name, f in like_numpy(cp, quick).items() if name.endswith("random")}
    return Peer(operations, lambda shape: cp.random.random_sample(shape, dtype=f32), upload=cp.asarray, download=cp.asnumpy,
                sync=cp.cuda.Device().synchronize, compiles_in_threads=True)


def torch_peer(compiled=False):
    import torch

    def along(x, v):
        return (x.reshape(-1), 0) if v.axis is None else (x, v.axis)

    def least(v):
        return torch.min(*along(v.a, v)).values

    def fresh(v):
        return torch.empty(v.shape, dtype=v.dtype, device="cuda")

    operations = {
        "copy": lambda v: v.a if v.copies else v.a.clone(memory_format=torch.contiguous_format),
        "x+x": lambda v: (a := v.a) + a,
        "construct": lambda v: torch.ones(v.shape, dtype=v.dtype, device="cuda"),
        "fill": lambda v: v.a.fill_(1),
        "assign": lambda v: v.a.copy_(v.b),
        "assign in place": lambda v: v.base.copy_(v.a),
        "read 10 elements": lambda v: [v.a[0, i].item() for i in range(10)],
        "seven-step map": lambda v: torch.sqrt((a := v.a) * a + (b := v.b) * b) * 0.5 + torch.exp(-a),
        "sum": lambda v: v.a.sum(v.axis, dtype=v.dtype),
        "sum of x+1": lambda v: (v.a + 1).sum(v.axis, dtype=v.dtype),
        "sum of (a-b)^2": lambda v: (v.a - v.b).square().sum(v.axis, dtype=v.dtype),
        "argmin": lambda v: v.a.argmin(v.axis),
        "minimum with position": least,
        "running sum": lambda v: torch.cumsum(*along(v.a, v), dtype=v.dtype),
        "softmax": lambda v: v.a.softmax(v.axis),
        "positions of true": lambda v: v.mask.reshape(-1).nonzero(),
        "positions of odd": lambda v: (v.a & 1).reshape(-1).nonzero(),
        "first true": lambda v: v.mask.view(torch.uint8).argmax(),
        "first odd": lambda v: (v.a & 1).argmax(),
        "select by mask": lambda v: v.a.reshape(-1).masked_select(v.mask.reshape(-1)),
        "select by predicate": lambda v: (a := v.a.reshape(-1)).masked_select(a < v.half),
        "sort": lambda v: torch.sort(*along(v.a, v)).values,
        "histogram": lambda v: (v.a.float() if v.dtype == torch.float16 else v.a).histc(256, 0, 1),
        "uniform random": lambda v: torch.rand_like(v.a),
        "normal random": lambda v: torch.randn_like(v.a),
        "uniform random in place": lambda v: v.a.uniform_(),
        "normal random in place": lambda v: v.a.normal_(),
        "random bits": lambda v: fresh(v).random_(),
        "random bits in place": lambda v: v.a.random_(),
    }
    if compiled:
        fusable = ["copy", "x+x", "seven-step map", "sum", "sum of (a-b)^2", "softmax"]
        operations = {name: torch.compile(operations[name], dynamic=False) for name in fusable}
    stream = torch.cuda.current_stream()  # its synchronize is quicker than torch.cuda's
    return Peer(operations, lambda shape: torch.rand(shape, device="cuda"), lambda x, dtype: x.to(getattr(torch, dtype)),
                lambda x: torch.from_numpy(x).cuda(), lambda x: x.cpu().numpy() if torch.is_tensor(x) else np.asarray(x), stream.synchronize)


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

    def takes(spec):
        """These twins are of whole float32 matrices."""
        plain = not spec.view or spec.op == "copy" and spec.view == "permuted"
        return spec.dtype == "float32" and len(spec.shape) == 2 and plain and spec.axis == (1 if spec.op == "softmax" else None)

    return Peer({
        "copy": lambda v: filling(v.shape, transpose, v.base) if v.spec.view else filling(v.a.size, copy, v.a.ravel()),
        "seven-step map": lambda v: filling(v.a.size, seven_steps, v.a.ravel(), v.b.ravel()),
        "sum": lambda v: total(v.a.ravel()),
        "sum of (a-b)^2": lambda v: squared_gap(v.a.ravel(), v.b.ravel()),
        "running sum": lambda v: filling(v.shape, running_sum, v.a),
        "softmax": lambda v: filling(v.shape, softmax, v.a),
        "select by mask": lambda v: select(v.a, v.mask),
        "normal random": lambda v: filling(v.a.size, normal),
    }, takes=takes)


def arrays_of(p, a, b, dtype):
    scale = 1 if "float" in dtype else 256
    return types.SimpleNamespace(a=p.convert(a * scale, dtype), b=p.convert(b * scale, dtype), mask=b < 0.5)


def inputs_of(spec, arrays):
    return Inputs(spec, arrays, spec.view == "flipped" and not hasattr(arrays.a, "strides"))


def check(p, spec):
    side = round(1000 ** (1 / len(spec.shape)))
    a, b = np.random.default_rng(2).random((2, *(min(size, side + axis) for axis, size in enumerate(spec.shape))), dtype=f32)
    got, want = (np.ravel(q.download(q.operations[spec.op](inputs_of(spec, arrays_of(q, q.upload(a), q.upload(b), spec.dtype)))))
                 for q in (p, numpy_peer()))
    if "random" in spec.op:
        got, want = ([x.size, (x & 1 if "bits" in spec.op else x.astype(f32)).std()] for x in (got, want))
        np.testing.assert_allclose(got, want, rtol=6 / math.sqrt(a.size), err_msg=str(spec))
    else:
        rough = spec.dtype == "float16"
        np.testing.assert_allclose(got, want, rtol=0.05 if rough else 1e-3, atol=2 if rough and spec.op == "histogram" else 1e-6, err_msg=str(spec))


def main(peer_name, *names):
    p = {"NumPy": numpy_peer, "Numba": numba_peer, "CuPy": cupy_peer, "PyTorch": torch_peer,
         "compiled": lambda: torch_peer(True)}[peer_name]()
    specs = {name: spec for name in names if (spec := Spec.parse(name)).op in p.operations and p.takes(spec)}

    @functools.cache
    def arrays(shape, dtype, _owner):
        return arrays_of(p, p.uniform(shape), p.uniform(shape), dtype)

    def prepare(name):
        spec = specs[name]
        check(p, spec)
        writes = spec.op in ("fill", "assign") or spec.op.endswith("in place")
        return functools.partial(p.operations[spec.op], inputs_of(spec, arrays(spec.shape, spec.dtype, name if writes else None)))

    harness.serve(list(specs), prepare, p.sync, threads=8 if p.compiles_in_threads else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
