"""The peers in Python. The arguments are a peer's name and the names of cases.

Each operation takes x, dy and a scale, which serves as the shift too, and works along axis 1.
Its first rows are checked against a plain version in float64.
"""

import functools
import sys

import harness
import numpy as np

f32 = np.float32
EPSILON = 1e-5


def parse(name):
    operation, dtype, shape = name.rsplit(" ", 2)
    outer, n, inner = map(int, shape.split("x"))
    return operation, dtype, (outer, n) if inner == 1 else (outer, n, inner)


def numpy_operations():
    def softmax(x, _):
        e = x - x.max(1, keepdims=True)
        np.exp(e, out=e)
        e /= e.sum(1, keepdims=True)
        return e

    def factor(x):
        return 1 / np.sqrt(np.einsum("ij,ij->i", x, x)[:, None] / x.shape[1] + EPSILON)

    def layer_norm(x, scale):
        d = x - x.mean(1, keepdims=True)
        d *= factor(d)
        d *= scale
        d += scale
        return d

    def rms_norm(x, scale):
        y = x * factor(x)
        y *= scale
        return y

    return {"softmax": softmax, "layer norm": layer_norm, "RMS norm": rms_norm}


def numba_operations():
    import numba
    from numba import prange

    parallel = numba.njit(parallel=True, error_model="numpy", fastmath={"reassoc"})  # so that sums are vectors

    @parallel
    def softmax(x, _, out):
        for i in prange(len(x)):
            top, total = x[i, 0], f32(0)
            for k in range(x.shape[1]):
                top = max(top, x[i, k])
            for k in range(x.shape[1]):
                out[i, k] = np.exp(x[i, k] - top)
                total += out[i, k]
            for k in range(x.shape[1]):
                out[i, k] /= total

    @parallel
    def layer_norm(x, scale, out):
        n = x.shape[1]
        for i in prange(len(x)):
            total, squares = f32(0), f32(0)
            for k in range(n):
                total += x[i, k]
            mean = total / f32(n)
            for k in range(n):
                squares += (x[i, k] - mean) * (x[i, k] - mean)
            factor = f32(1) / np.sqrt(squares / f32(n) + f32(EPSILON))
            for k in range(n):
                out[i, k] = (x[i, k] - mean) * factor * scale[k] + scale[k]

    @parallel
    def rms_norm(x, scale, out):
        n = x.shape[1]
        for i in prange(len(x)):
            squares = f32(0)
            for k in range(n):
                squares += x[i, k] * x[i, k]
            factor = f32(1) / np.sqrt(squares / f32(n) + f32(EPSILON))
            for k in range(n):
                out[i, k] = x[i, k] * factor * scale[k]

    def filling(f, x, scale):
        out = np.empty_like(x)  # NumPy asks for huge pages, and Numba does not
        f(x, scale, out)
        return out

    kernels = {"softmax": softmax, "layer norm": layer_norm, "RMS norm": rms_norm}
    return {name: functools.partial(filling, f) for name, f in kernels.items()}


def serve_on_host(operations, names):
    data = np.random.default_rng(1).standard_normal(max(np.prod(parse(name)[2]) for name in names), dtype=f32)

    def prepare(name):
        operation, _, shape = parse(name)
        x, scale = data[: np.prod(shape)].reshape(shape), data[: shape[1]]
        want = numpy_operations()[operation](x[:4].astype(float), scale)
        np.testing.assert_allclose(operations[operation](x[:4], scale), want, rtol=1e-3, atol=1e-5, err_msg=name)
        return functools.partial(operations[operation], x, scale)

    harness.serve(names, prepare)


def serve_torch(compiled, names):
    import torch
    from torch.nn import functional

    aten = torch.ops.aten
    # PyTorch's gradients take what the forward pass has saved.
    saving = {
        "softmax gradient": lambda x, scale: (x.softmax(1),),
        "layer norm gradient": lambda x, scale: aten.native_layer_norm(x, scale.shape, scale, scale, EPSILON)[1:],
    }
    operations = {
        "softmax": lambda x, dy, scale: x.softmax(1),
        "log-sum-exp": lambda x, dy, scale: x.logsumexp(1),
        "layer norm": lambda x, dy, scale: functional.layer_norm(x, scale.shape, scale, scale, EPSILON),
        "RMS norm": lambda x, dy, scale: functional.rms_norm(x, scale.shape, scale, EPSILON),
        "GELU": lambda x, dy, scale: functional.gelu(x),
        "softmax gradient": lambda x, dy, scale, y: aten._softmax_backward_data(dy, y, 1, y.dtype),
        "layer norm gradient": lambda x, dy, scale, mean, factor: aten.native_layer_norm_backward(
            dy, x, scale.shape, mean, factor, scale, scale, [True] * 3),
    }

    @functools.cache
    def normal(dtype, _):
        return torch.randn((1 << 29) // dtype.itemsize, dtype=dtype, device="cuda")

    def prepare(name):
        operation, dtype, shape = parse(name)
        x, dy = (normal(getattr(torch, dtype), k)[: np.prod(shape)].view(shape) for k in range(2))
        scale = dy.view(-1)[: shape[1]].clone()

        def bind(f, x, dy, scale):
            return functools.partial(f, x, dy, scale, *saving.get(operation, lambda *_: ())(x, scale))

        def first_rows(result):
            return (result[0] if isinstance(result, tuple) else result)[:2].double()

        plain = operations[operation]
        call = bind(torch.compile(plain, dynamic=False) if compiled else plain, x, dy, scale)
        want = bind(plain, x[:2].double(), dy[:2].double(), scale.double())()
        torch.testing.assert_close(first_rows(call()), first_rows(want), rtol=0.03, atol=0.03)
        torch.cuda.empty_cache()  # other processes share the memory
        return call

    harness.serve(names, prepare, torch.cuda.current_stream().synchronize)


def main(peer, *names):
    if peer in ("PyTorch", "compiled"):
        serve_torch(peer == "compiled", names)
    else:
        serve_on_host({"NumPy": numpy_operations, "Numba": numba_operations}[peer](), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
