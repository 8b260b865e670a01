"""Subjects that hold Ovid's images against Pillow, NumPy and SciPy. Each gives the widest gap."""

import io

import numpy as np
from PIL import Image, ImageEnhance, ImageOps


def gap(got, wanted):
    wanted = np.asarray(wanted)
    assert got.shape == wanted.shape, (got.shape, wanted.shape)
    assert got.dtype == wanted.dtype, (got.dtype, wanted.dtype)
    return np.abs(got.astype(float) - wanted).max()


def like(image, reals):
    return (reals if image.dtype.kind == "f" else np.rint(reals)).astype(image.dtype)


def planes(image, name, *args, fill=None, **options):
    from scipy import ndimage

    options |= {"mode": "nearest"} if fill is None else {"mode": "grid-constant", "cval": fill}
    each = np.moveaxis(np.atleast_3d(image).astype(float), 2, 0)
    done = [getattr(ndimage, name)(plane, *args, **options) for plane in each]
    return like(image, np.dstack(done).reshape(image.shape))


def window(image, left, top, width, height):
    return image[top : top + height, left : left + width]


def rotate(image, degrees, fill=None):
    if degrees % 90 == 0:
        return np.rot90(image, int(degrees // 90))
    return planes(image, "rotate", degrees, reshape=False, order=1, fill=fill)


def enhance(kind):
    return lambda image, factor: kind(Image.fromarray(image)).enhance(factor)


OPERATIONS = {
    "flip": lambda image, vertical: np.flipud(image) if vertical else np.fliplr(image),
    "transpose": lambda image: image.swapaxes(0, 1),
    "crop": window,
    "rotate": rotate,
    "shift": lambda image, x, y, fill=None: planes(image, "shift", (y, x), order=1, fill=fill),
    "blur": lambda image, sigma: planes(image, "gaussian_filter", sigma),
    "resize": lambda image, *size: Image.fromarray(image).resize(size, Image.BILINEAR),
    "brightness": enhance(ImageEnhance.Brightness),
    "contrast": enhance(ImageEnhance.Contrast),
}


def operation(name, image, arguments, got):
    return gap(got, OPERATIONS[name](image, *arguments))


def opened(file, mode):
    image = ImageOps.exif_transpose(Image.open(file))
    if image.mode in ("I", "I;16"):
        deep = np.asarray(image).astype(np.uint16)
        return Image.fromarray((deep >> 8).astype(np.uint8)).convert(mode) if mode else deep
    if "transparency" in image.info:
        image = image.convert("LA" if image.mode == "L" else "RGBA")
    return image.convert(mode or {"1": "L", "P": "RGB", "CMYK": "RGB"}.get(image.mode, image.mode))


def decoding(path, mode, got):
    return gap(got, opened(path, mode))


def encoding(image, file):
    return gap(
        image, opened(io.BytesIO(file), "L" if image.ndim == 2 and image.itemsize == 1 else None)
    )


def write_files():
    y, x = np.mgrid[:23, :37]
    waves = [128 + 120 * np.sin(x / (5 + k) + y / (9 - k) + k) for k in range(4)]
    rgba = Image.fromarray(np.dstack(waves).astype(np.uint8))
    rgb = rgba.convert("RGB")
    for mode in "L", "LA", "RGB", "RGBA", "1", "P":
        (rgba if "A" in mode else rgb).convert(mode).save(f"{mode}.png")
    rgb.convert("P").save("palette-clear.png", transparency=rgb.convert("P").getpixel((3, 3)))
    rgb.convert("L").save("grey-clear.png", transparency=rgb.convert("L").getpixel((3, 3)))
    Image.fromarray((waves[0] * 256).astype(np.uint16)).save("deep.png")
    for mode in "L", "RGB", "CMYK":
        rgb.convert(mode).save(f"{mode}.jpg", subsampling=0)
    rgb.save("progressive.jpg", progressive=True)
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x112] = orientation
        exif.endian = "<>"[orientation % 2]
        for kind in "png", "jpg":
            rgb.save(f"turned-{orientation}.{kind}", exif=exif.tobytes())
    with open("RGB.jpg", "rb") as plain, open("trailer.jpg", "wb") as longer:
        longer.write(plain.read() + b"\xff\xd8 a camera's notes")


if __name__ == "__main__":
    write_files()
