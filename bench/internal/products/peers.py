"""Times the products of cases.go in PyTorch or NumPy: peers.py LIBRARY CASE..."""

import os
import sys

import harness

library, names = sys.argv[1], [name for name in sys.argv[2:] if not name.startswith("tridiagonal")]

if library == "PyTorch":
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    sync = torch.cuda.synchronize

    def uniform(dtype, *shape):
        return torch.rand(shape, dtype=getattr(torch, dtype), device="cuda") * 2 - 1

    def wide(x):
        return x.to(torch.complex128)

else:
    # These would hold OpenBLAS to the kernels of an older processor.
    os.environ.pop("OPENBLAS_CORETYPE", None)
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    import numpy

    def sync():
        pass

    def uniform(dtype, *shape):
        return numpy.random.default_rng(1).uniform(-1, 1, shape).astype(dtype)

    def wide(x):
        return x.astype(numpy.complex128)


def prepare(name):
    dtype, sizes, *options = name.split()
    batches, m, k, n = map(int, sizes.split("x"))
    batch = (batches,) if batches > 1 else ()
    a = uniform(dtype, *batch, m, k)
    b = uniform(dtype, *batch, n, k).swapaxes(-1, -2) if "transposed" in options else uniform(dtype, *batch, k, n)
    want = (wide(a[..., 0, :]) * wide(b[..., :, 0])).sum(-1)
    error = abs(wide((a @ b)[..., 0, 0]) - want).max()
    assert error < (2**-5 if dtype == "bfloat16" else 1e-4) * k**0.5, name
    return lambda: a @ b


harness.serve(names, prepare, sync)
