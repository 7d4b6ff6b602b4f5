"""PyTorch's transfers of ordinary memory. The arguments are the names of cases."""

import functools
import sys

import harness
import torch

WAYS = {
    "From": lambda host, x, room: host.cuda(),
    "Write": lambda host, x, room: x.copy_(host),
    "Read": lambda host, x, room: x.cpu(),
    "ReadInto": lambda host, x, room: room.copy_(x),
}


@functools.cache
def ends(size):
    host = torch.randint(251, (size,), dtype=torch.uint8)
    return host, host.cuda(), torch.zeros_like(host)


def prepare(name):
    way, size = name.rsplit(" ", 1)
    call = functools.partial(WAYS[way], *ends(int(size)))
    assert torch.equal(call().cpu(), ends(int(size))[0])
    return call


harness.serve([name for name in sys.argv[1:] if name.rsplit(" ", 1)[0] in WAYS], prepare, torch.cuda.synchronize)
