"""Python's side of the tests: peer.py write FILE makes a file, and peer.py check FILE compares Go's copy."""

import json
import sys

import ml_dtypes
import numpy as np
import safetensors
import safetensors.numpy

DTYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64
bfloat16 float8_e4m3fn float8_e5m2""".split()
METADATA = {"format": "np", 'größe "<&>"': "a\nb"}


def tensors():
    for name in DTYPES:
        a = np.array([[0, 1, 2], [3, 96, -7 if name[0] != "u" else 7]]).astype(name)
        yield from [(f"{name}.matrix", a), (f"{name}.scalar", np.array(a[0, 1])), (f"{name}.empty", a[:0])]


def write(path):
    safetensors.numpy.save_file(dict(tensors(), scale=np.ones(2, ml_dtypes.float8_e8m0fnu)), path, METADATA)


def check(path):
    # The NumPy loader has no 8-bit floats, so all tensors are compared as the library's parser gives them.
    data = open(path, "rb").read()
    assert dict(safetensors.deserialize(data)) == dict(safetensors.deserialize(safetensors.numpy.save(dict(tensors()))))
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    with safetensors.safe_open(path, "np") as file:
        assert file.metadata() == METADATA
        for name, a in tensors():
            assert (start + header[name]["data_offsets"][0]) % a.itemsize == 0, name
            if not name.startswith("float8"):
                b = file.get_tensor(name)
                assert (b.dtype, b.shape, b.tolist()) == (a.dtype, a.shape, a.tolist()), name


{"write": write, "check": check}[sys.argv[1]](sys.argv[2])
