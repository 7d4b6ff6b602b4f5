"""NumPy's side of the tests: peer.py write DIR makes files, and peer.py check DIR compares Go's copies."""

import itertools
import pathlib
import sys
import warnings
import zipfile

import ml_dtypes  # it also gives its types their names in NumPy
import numpy as np

DTYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128
bfloat16 float8_e4m3 float8_e4m3fn float8_e5m2""".split()
SHAPES = [(), (0,), (3, 0, 2), (7,), (2, 3, 5)]


def cases():
    """Gives arrays of random bits, in each type and shape."""
    rng = np.random.default_rng(1)
    for name, shape in itertools.product(DTYPES, SHAPES):
        dtype = np.dtype(name)
        bits = rng.integers(0, 2 if name == "bool" else 256, int(np.prod(shape)) * dtype.itemsize, np.uint8)
        yield f"{name}-{'x'.join(map(str, shape))}", np.frombuffer(bits.tobytes(), dtype).reshape(shape)


def particles(order="<", align=False):
    fields = [("id", "u1"), ("position", order + "f8", (3,)), ("label", "U5"), (("a title", "is_alive"), "?"),
              ("spin", [("re", order + "f4"), ("n", order + "i2")], (2,)), ("Größe€'\"\\", order + "f2")]
    a = np.zeros(4, np.dtype(fields, align=align))
    a["id"], a["position"], a["label"], a["is_alive"] = [1, 2, 3, 4], np.arange(12).reshape(4, 3), "x", [0, 1, 1, 0]
    a["spin"]["re"], a["spin"]["n"], a["Größe€'\"\\"] = [0.5, 1.5], -np.arange(8).reshape(4, 2), 2.5
    return a


def write(folder):
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
    for name, a in cases():
        (folder / f"{name}.bits").write_bytes(a.tobytes())
        for order, swap in itertools.product("CF", [False, True]):
            b = a.byteswap().view(a.dtype.newbyteorder(">")) if swap else a
            with open(folder / f"{name}-{order}{swap}.npy", "wb") as file:
                np.lib.format.write_array(file, np.array(b, order=order), next(versions))
    np.savez(folder / "stored.npz", **dict(cases()))
    np.savez_compressed(folder / "compressed.npz", **dict(cases()))
    zipfile.ZIP64_LIMIT = 0  # every size and offset goes where those past 4 GiB do
    np.savez(folder / "zip64.npz", **dict(cases()))
    np.savez(folder / "mixed.npz", np.arange(3), settings={"rate": 1}, when=np.zeros(2, "M8[s]"), **{"a/b": np.float32(2)})
    np.save(folder / "packed.npy", particles())
    np.save(folder / "aligned.npy", particles(">", align=True))
    np.save(folder / "latin1.npy", np.array([(7,)], [("é", "u1")]))
    np.save(folder / "wide.npy", np.ones(1, [(f"field{i}", "u1") for i in range(5000)]))
    np.save(folder / "objects.npy", np.array([(1, {})], [("id", "u1"), ("more", "O")]))


def check(folder):
    archives = [np.load(folder / "stored.npz"), np.load(folder / "compressed.npz")]
    for name, a in cases():
        for b in [np.load(folder / f"{name}.npy", mmap_mode="r" if a.size else None)] + [z[name] for z in archives]:
            dtype = f"V{a.itemsize}" if hasattr(ml_dtypes, a.dtype.name) else a.dtype
            assert (b.dtype, b.shape, b.tobytes()) == (np.dtype(dtype), a.shape, a.tobytes()), name
    want, got = particles(), np.load(folder / "particles.npy")
    assert got.dtype.names == ("ID", "Position", "IsAlive", "Spin", "Größe€'\"\\"), got.dtype
    for go, python in zip(got.dtype.names, ["id", "position", "is_alive", "spin", "Größe€'\"\\"]):
        assert got[go].tolist() == want[python].tolist(), go
    assert np.load(folder / "values.npy").view(ml_dtypes.bfloat16).tolist() == [1.5, -3, 2**100]


warnings.simplefilter("ignore", UserWarning)  # that old versions of NumPy cannot read a file
{"write": write, "check": check}[sys.argv[1]](pathlib.Path(sys.argv[2]))
