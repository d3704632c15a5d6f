"""Step 00's whole job in NumPy: labels, scores and the tally, on all cores.

OpenBLAS would use all cores for the product alone, and the rest would run on one. It is faster to
give each thread chunks that stay in its cache, with OpenBLAS on one thread in each.
"""
import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"  # read on import

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import peer

CHUNKS = (256, 512, 1024, 2048, 4096, 8192)  # pixels; the fastest on this machine is kept
RUNS = 7

row_dots = getattr(np, "vecdot", partial(np.einsum, "pb,pb->p"))  # vecdot came with NumPy 2


def classify_share(cube, spectra, labels, scores, chunk):
    """Fills labels and scores for one thread's pixels, and returns their tally."""
    positive = np.empty((chunk, cube.shape[1]), np.float32)
    products = np.empty((chunk, spectra.shape[1]), np.float32)
    rows = np.arange(chunk)
    energy = np.empty(len(cube), np.float32)
    winner = np.empty(len(cube), np.intp)
    for first in range(0, len(cube), chunk):
        here = slice(first, first + chunk)
        pixels = cube[here]
        count = len(pixels)
        pixels.clip(0, np.inf, out=positive[:count])  # much faster than np.maximum(pixels, 0)
        row_dots(positive[:count], positive[:count], out=energy[here])
        np.matmul(pixels, spectra, out=products[:count])
        products[:count].argmax(axis=1, out=winner[here])
        scores[here] = products[rows[:count], winner[here]]

    void = energy < peer.FLT_MIN
    energy[void] = np.inf  # gives a score of 0
    scores /= np.sqrt(energy)
    labels[:] = np.where(scores >= peer.THRESHOLD, winner + 1, peer.UNMATCHED)
    labels[void] = peer.VOID
    lowest, highest = np.full(256, np.inf, np.float32), np.full(256, -np.inf, np.float32)
    np.minimum.at(lowest, labels, scores)
    np.maximum.at(highest, labels, scores)
    return np.bincount(labels, minlength=256), lowest, highest


def classify(pool, threads, cube, library, labels, scores, chunk):
    spectra = np.ascontiguousarray(library.T)
    shares = zip(*(np.array_split(array, threads) for array in (cube, labels, scores)))
    jobs = [pool.submit(classify_share, c, spectra, l, s, chunk) for c, l, s in shares]
    counts, lowest, highest = zip(*(job.result() for job in jobs))
    return np.sum(counts, axis=0), np.min(lowest, axis=0), np.max(highest, axis=0)


def check_tally(tally, labels, scores):
    counts, lowest, highest = tally
    commonest = counts.argmax()
    theirs = scores[labels == commonest]
    if not (np.array_equal(counts, np.bincount(labels, minlength=256))
            and lowest[commonest] == theirs.min() and highest[commonest] == theirs.max()):
        raise SystemExit("wrong: the tally does not match the labels and scores")


def main():
    options = peer.command_line(__doc__).parse_args()
    if "OPENBLAS_CORETYPE" in os.environ:
        print("numpy: OPENBLAS_CORETYPE is set, which may keep OpenBLAS from its fastest kernels")
    cube, library = peer.make_scene(options)
    labels, scores = np.zeros(len(cube), np.uint8), np.full(len(cube), np.nan, np.float32)
    threads = peer.cpu_threads()

    with ThreadPoolExecutor(threads) as pool:
        def time_ms(chunk):
            started = time.perf_counter()
            classify(pool, threads, cube, library, labels, scores, chunk)
            return (time.perf_counter() - started) * 1000

        tally = classify(pool, threads, cube, library, labels, scores, CHUNKS[-1])
        check_tally(tally, labels, scores)
        chunk = min(CHUNKS, key=lambda chunk: min(time_ms(chunk), time_ms(chunk)))
        times_ms = [time_ms(chunk) for _ in range(RUNS)]

    error = peer.check(cube, library, labels, scores)
    peer.report(options, "numpy", "default", f"CPU ({threads} threads)",
                f"NumPy {np.__version__}", times_ms, error)


if __name__ == "__main__":
    main()
