"""The side of the protocol in peers.go that all peers in Python share."""

import concurrent.futures
import statistics
import sys
import time
import traceback

PASSES, MIN_CALLS, ENOUGH_SECONDS, LONG_SECONDS = 2, 7, 0.012, 0.2


def median_micros(call, sync):
    times = []
    sync()
    began = time.perf_counter()
    while (spent := time.perf_counter() - began) < ENOUGH_SECONDS or len(times) < (MIN_CALLS if spent < LONG_SECONDS else 3):
        start = time.perf_counter()
        result = call()
        sync()
        del result
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


def serve(names, prepare, sync=lambda: None, threads=1):
    """Times the named cases. prepare(name) checks one, and gives a function without arguments that runs it."""

    def warm_up(name):
        try:
            call = prepare(name)
            call()
            return call
        except Exception:  # the other cases are still worth timing
            traceback.print_exc()

    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        calls = list((pool.map if threads > 1 else map)(warm_up, names))
    sync()
    print("ready", flush=True)
    if not sys.stdin.readline():
        return
    for name, call in list(zip(names, calls)) * PASSES:
        if call:
            print(f"{name}={median_micros(call, sync)}", flush=True)
    sys.exit(None in calls)
