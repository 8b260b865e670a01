"""What a change of an image costs, beside Pillow and NumPy."""

from __future__ import annotations

import io
import time
from collections.abc import Callable, Iterator
from typing import Any

from bench.measure import BUILT, Options, Stopwatch, median_rates, ovid
from bench.table import Row

SPEC = """
subject {{
    function = "int abs(int x)"
    library = "libc.so.6"
}}
let photo = read_image("photo.png")
let file = jpeg(photo)
input x = integers(0, 9)
relation change {{
    let path = choice(["photo.png"])
    let image = choice([photo])
    x' = x + len({})
    expect out' > out
}}
"""


def images(options: Options) -> Iterator[Row]:
    import numpy as np
    from PIL import Image, ImageEnhance, ImageFilter

    random = np.random.default_rng(1)
    smooth = Image.fromarray(random.integers(8, 248, (14, 14, 3), np.uint8)).resize((224, 224))
    pixels = np.asarray(smooth) + random.integers(0, 4, (224, 224, 3), np.uint8)
    photo, file, bilinear = Image.fromarray(pixels), io.BytesIO(), Image.Resampling.BILINEAR
    photo.save(BUILT / "photo.png")
    photo.save(file, "JPEG", quality=90)
    changes: dict[str, Callable[[], Any]] = {
        "read_image(path)": lambda: Image.open(BUILT / "photo.png").load(),
        "parse_image(choice([file]))": lambda: Image.open(file).load(),
        "png(image)": lambda: photo.save(io.BytesIO(), "PNG"),
        "jpeg(image)": lambda: photo.save(io.BytesIO(), "JPEG", quality=90),
        "flip(image)": lambda: photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
        "rotate(image, 7)": lambda: photo.rotate(7, bilinear),
        "resize(image, 160, 160)": lambda: photo.resize((160, 160), bilinear),
        "blur(image, 1)": lambda: photo.filter(ImageFilter.GaussianBlur(1)),
        "brightness(image, 1.1)": lambda: ImageEnhance.Brightness(photo).enhance(1.1),
        "contrast(image, 1.1)": lambda: ImageEnhance.Contrast(photo).enhance(1.1),
        "noise(image, 2)": lambda: (pixels + random.integers(-2, 3, pixels.shape, np.int16))
        .clip(0, 255)
        .astype(np.uint8),
    }
    for expression, change in changes.items():
        yield from race(expression, change, options)


def race(expression: str, change: Callable[[], Any], options: Options) -> Iterator[Row]:
    def peer_rate() -> float:
        start, count = time.process_time(), 0
        while time.process_time() - start < options.seconds:
            change()
            count += 1
        return count / (time.process_time() - start)

    spec = BUILT / "image.mr"
    spec.write_text(SPEC.format(expression))
    watch = Stopwatch(ovid(spec), "cpu", options.seconds)
    ours, theirs = median_rates([watch.rate, peer_rate], options)
    job = expression.partition("(")[0]
    yield Row(job, "ovid", ours, "images/CPU-s")
    yield Row(job, "NumPy" if job == "noise" else "Pillow", theirs, "images/CPU-s", ours / theirs)
