"""From a file to its labels: step 00 against Spectral Python's spectral_angles, on the same cores.

The file holds uint16 samples, so no value is negative and the score is the cosine of the spectral
angle. Step 00 is timed as a whole process; Spectral Python once it has been imported.
"""
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import peer

RUNS = 3
NEAR_TIE = 1e-4  # twice the tolerance of the check at 224 bands, and a little more
AXES = {"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}


def write_scene(folder, options):
    """Writes scene.img, scene.hdr and library.csv, and returns the library."""
    width, height, bands = options.size
    cube, library = peer.make_scene(options)
    cube *= 10000
    samples = np.clip(cube, 0, None, out=cube).astype("<u2").reshape(height, width, bands)
    np.ascontiguousarray(samples.transpose(AXES[options.interleave])).tofile(f"{folder}/scene.img")
    with open(f"{folder}/scene.hdr", "w") as header:
        header.write(f"ENVI\nsamples = {width}\nlines = {height}\nbands = {bands}\ndata type = 12\n"
                     f"header offset = 0\ninterleave = {options.interleave}\nbyte order = 0\n")
    np.savetxt(f"{folder}/library.csv", library.T, delimiter=",",
               header=",".join(f"material {k + 1}" for k in range(len(library))))
    return library


def label(angles):
    best = angles.min(axis=2)
    labels = np.where(best <= np.arccos(peer.THRESHOLD), angles.argmin(axis=2) + 1, peer.UNMATCHED)
    return np.where(np.isnan(best), peer.VOID, labels).astype(np.uint8)


def as_documented(spectral, folder, library):
    """Loads the image and calls the function, which runs on one core."""
    image = spectral.open_image(f"{folder}/scene.hdr")
    return label(spectral.spectral_angles(np.asarray(image.load()), library))


def on_all_cores(spectral, folder, library):
    """What a skilled user would do: a line at a time, in float64 as its sums are, in threads."""
    lines = spectral.open_image(f"{folder}/scene.hdr").open_memmap()

    def one_line(y):
        with np.errstate(invalid="ignore"):
            line = np.ascontiguousarray(lines[y:y + 1], np.float64)
            return label(spectral.spectral_angles(line, library))

    with ThreadPoolExecutor(peer.cpu_threads()) as pool:
        return np.concatenate(list(pool.map(one_line, range(len(lines)))))


def run_step(program, folder):
    subprocess.run([program, "--cube", f"{folder}/scene.hdr", "--library", f"{folder}/library.csv",
                    "--check", "none", "--labels", f"{folder}/ours"],
                   check=True, stdout=subprocess.DEVNULL)


def check_same(spectral, folder, library):
    """Exits unless the two label files agree, near ties aside. Returns how many of those differ."""
    image = spectral.open_image(f"{folder}/scene.hdr").open_memmap()
    ours, theirs = (np.fromfile(f"{folder}/{name}", np.uint8).reshape(image.shape[:2])
                    for name in ("ours", "theirs"))
    pixels = image[ours != theirs].astype(np.float64)
    scores = np.sort(pixels @ library.T / np.linalg.norm(pixels, axis=1, keepdims=True))
    gaps = np.abs(scores[:, -1] - peer.THRESHOLD)
    if len(library) > 1:
        gaps = np.minimum(gaps, scores[:, -1] - scores[:, -2])
    if not (gaps < NEAR_TIE).all():
        sys.exit(f"wrong: the labels differ in {len(pixels)} pixels")
    return len(pixels)


def time_ms(folder, work):
    """Reads the scene first, since a system may drop from its cache what has lain idle."""
    with open(f"{folder}/scene.img", "rb") as scene:
        while scene.read(1 << 20):
            pass
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def main():
    parser = peer.command_line(__doc__)
    parser.add_argument("--interleave", choices=AXES, default="bil")
    parser.add_argument("--program", default="./step00")
    options = parser.parse_args()
    if not shutil.which(options.program):
        parser.error(f"there is no {options.program}: run `make step00` first")
    try:
        import spectral
    except ImportError:
        print("Spectral Python is not installed: pip install spectral", file=sys.stderr)
        sys.exit(3)
    np.seterr(invalid="ignore")  # a void pixel's angle is 0 / 0

    ways = {"default": as_documented, "threaded": on_all_cores}
    times = {name: [] for name in ("ours", *ways)}
    with tempfile.TemporaryDirectory() as folder:
        library = write_scene(folder, options)
        os.sync()  # or writing the scene back would slow whoever runs first
        for _ in range(RUNS):  # in turn, so that a busy spell slows all alike
            for name, way in ways.items():
                times["ours"].append(time_ms(folder, lambda: run_step(options.program, folder)))
                times[name].append(time_ms(
                    folder, lambda: way(spectral, folder, library).tofile(f"{folder}/theirs")))
                near_ties = check_same(spectral, folder, library)

    device = f"CPU ({peer.cpu_threads()} threads)"
    peer.report(options, "step00", "from-file", device, "", times["ours"], 0)
    for name in ways:
        peer.report(options, "spectral", name, device, f"Spectral Python {spectral.__version__}",
                    times[name], 0)
    print(f"The labels are the same, but for {near_ties} near ties.")


if __name__ == "__main__":
    main()
