import base64
import json
import shutil
import struct
import subprocess
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

PYTHON = "/usr/bin/python3"  # Debian's, which has Pillow, NumPy and SciPy
REFERENCE = Path(__file__).parent / "images/reference.py"


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    subprocess.run([PYTHON, shutil.copy(REFERENCE, folder)], cwd=folder, check=True)
    return folder


@pytest.fixture(autouse=True)
def files(ovid, album):
    shutil.copytree(album, ovid.folder, dirs_exist_ok=True)


def subject(target):
    return f'subject {{\npython = "{target}"\ninterpreter = "{PYTHON}"\n}}\n'


def agrees(ovid, function, inputs, widest, groups=150):
    spec = subject(f"reference:{function}") + inputs + f"\nrelation r {{ expect out <= {widest} }}"
    relation = ovid.one(spec, "--jobs", 1, groups=groups)
    assert (relation["verdict"], relation["groups"]) == ("pass", groups), relation


ANY = """
let drawn(sides) = reshape(lists(integers(0, 127), prod(sides), prod(sides)), sides)
input image = array(drawn([integers(1, 9), integers(1, 9)] + one_of([], [integers(1, 5)])), %s)
"""
WHOLE = ANY % 'choice(["uint8", "uint16", "int8", "int32", "uint64"])'
REAL = ANY % '"float64"'
PHOTO = 'input image = read_image(choice(["L.png", "RGB.png"]))\n'
WITH_ALPHA = 'input image = read_image(choice(["L.png", "LA.png", "RGB.png", "RGBA.png"]))\n'
FILL = "one_of(None, 9)"


@pytest.mark.parametrize(
    ("name", "images", "arguments", "widest"),
    [
        ("flip", WHOLE, "booleans()", 0),
        ("transpose", WHOLE, "", 0),
        ("rotate", WHOLE, "90 * integers(-9, 9), None", 0),
        ("rotate", REAL, f"floats(-400, 400), {FILL}", 1e-9),
        ("rotate", WHOLE, f"uniform(-400, 400), {FILL}", 1),
        ("shift", WHOLE, f"integers(-11, 11), integers(-11, 11), {FILL}", 0),
        ("shift", REAL, f"floats(-11, 11), floats(-11, 11), {FILL}", 1e-9),
        ("crop", PHOTO, "integers(0, 9), integers(0, 9), integers(1, 28), integers(1, 14)", 0),
        ("blur", REAL, "floats(0, 6)", 1e-9),
        ("blur", WITH_ALPHA, "uniform(0, 6)", 0),
        ("resize", PHOTO, "integers(1, 90), integers(1, 90)", 1),
        ("brightness", WITH_ALPHA, "floats(0, 3)", 1),
        ("contrast", WITH_ALPHA, "floats(0, 2)", 1),
    ],
    ids=lambda value: str(value)[-12:].strip(),
)
def test_a_change_agrees_with_pillow_and_scipy(ovid, name, images, arguments, widest):
    passed = {
        "flip": "vertical=a[0]",
        "rotate": "a[0], fill=a[1]",
        "shift": "a[0], a[1], fill=a[2]",
        "crop": "a[0], a[1], a[2], a[3]",
        "resize": "a[0], a[1]",
        "transpose": "",
    }.get(name, "a[0]")
    inputs = f"""{images}
        input arguments = [{arguments}]
        let name = "{name}"
        let got = (lambda a: {name}(image, {passed}))(arguments)
    """
    agrees(ovid, "operation", inputs, widest)


@pytest.mark.parametrize(
    ("kind", "modes", "widest"),
    [("png", 'None, "RGB", "RGBA"', 0), ("png", '"L", "LA"', 1), ("jpg", 'None, "RGB"', 3)],
)
def test_files_read_as_pillow_reads_them(ovid, kind, modes, widest):
    inputs = f"""
        input path = choice(glob("*.{kind}"))
        input mode = choice([{modes}])
        let got = read_image(path, mode)
    """
    agrees(ovid, "decoding", inputs, widest, groups=400)


def test_pillow_reads_what_is_written(ovid):
    any_png = 'input image = read_image(choice(glob("*.png")))\n'
    agrees(ovid, "encoding", any_png + "let file = png(image)", 0, groups=100)
    agrees(ovid, "encoding", PHOTO + "let file = jpeg(image, 100)", 4, groups=10)


def test_sixteen_bits_of_colour_survive_a_png(lang):
    prelude = 'let deep = array(read_image("RGBA.png") * 251, "uint16")'
    assert lang.value("parse_image(png(deep)) == deep", prelude)


def test_a_lower_quality_gives_a_smaller_jpeg(lang):
    sizes = lang.value('[len(jpeg(read_image("RGB.png"), q)) for q in [10, None, 100]]')
    assert sizes[0] < sizes[1] < sizes[2]


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(width, height, pixels):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def patched(data, marker, offset, new):
    at = data.index(marker) + offset
    return data[:at] + new + data[at + len(new) :]


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("RGB.png", lambda data: b"", "it is empty"),
        ("RGB.png", lambda data: b"GIF89a", "neither a PNG nor a JPEG"),
        ("RGB.png", lambda data: data[:-20], "cut short"),
        ("RGB.png", lambda data: patched(data, b"IDAT", 50, b"oops"), "checksum"),
        ("RGB.png", lambda data: png(20_000, 20_000, b""), "20000 by 20000 pixels"),
        ("RGB.png", lambda data: png(2**31, 1, b""), "2147483648 by 1 pixels"),
        ("RGB.png", lambda data: png(9, 9, zlib.compress(b"few")), "pixels are damaged"),
        ("RGB.jpg", lambda data: data[:-100], "cut short"),
        ("RGB.jpg", lambda data: data[: data.index(b"\xff\xda")] + b"\xff\xd9", "no pixels"),
        ("RGB.jpg", lambda data: patched(data, b"\xff\xc4", 5, b"\xff\xff"), "Huffman"),
        ("RGB.jpg", lambda data: patched(data, b"\xff\xc0", 4, b"\x0c"), "of 8 bits"),
        ("RGB.jpg", lambda data: patched(data, b"\xff\xc0", 5, b"\xfe" * 4), "65278 by 65278"),
    ],
)
def test_a_bad_file_is_refused(ovid, lang, name, damage, said):
    (ovid.folder / "bad").write_bytes(damage((ovid.folder / name).read_bytes()))
    error = lang.error('read_image("bad")')
    assert said in error
    assert "/bad: " in error


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ('read_image("absent.png")', "No such file"),
        ('read_image("L.png", "grey")', '"RGB"'),
        ('flip("L.png")', "`read_image(path)`"),
        ("flip([1, 2])", "rows of pixels"),
        ("crop(photo, 30, 0, 8, 1)", "8 columns from 30 on do not lie within the image's 37"),
        ("crop(photo, 0, 0, 3, 0)", "0 pixels high"),
        ("resize(photo, 10**5, 10**5)", "at most 256 MiB"),
        ("blur(photo, 1e300)", "too long"),
        ("blur(photo, -1)", "from 0 up"),
        ("rotate(photo, nan)", "finite"),
        ("shift(photo, 1, 1, fill=300)", "cannot hold 300"),
        ("shift(photo, 1, 1, fill=[1, 2])", "needs 3 items"),
        ("png(photo / 255)", "ints from 0 to 255"),
        ("png(photo * 2)", "uint8 cannot hold"),
        ('jpeg(read_image("deep.png"))', "of uint16"),
        ('jpeg(read_image("RGBA.png"))', "no alpha"),
        ("jpeg(photo, 0)", "from 1 to 100"),
    ],
)
def test_a_bad_call_is_explained(lang, expression, said):
    assert said in lang.error(expression, 'let photo = read_image("RGB.png")')


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_noise_fills_its_bound_and_keeps_to_it(lang, dtype):
    prelude = f'let flat = array([[100] * 40] * 40, "{dtype}")'
    moves = lang.draws("flatten(noise(flat, 3) - flat)", 2, prelude)
    assert moves[0] != moves[1]
    assert -3 <= min(moves[0]) < -2.9 < 2.9 < max(moves[0]) <= 3
    assert abs(sum(moves[0])) < 300


def test_noise_does_not_wrap_or_touch_alpha(lang):
    (pixels,) = lang.value('noise(array([[[0, 255, 7, 9]] * 200], "uint8"), 2)')
    assert [set(channel) for channel in zip(*pixels, strict=True)] == [
        {0, 1, 2},
        {253, 254, 255},
        {5, 6, 7, 8, 9},
        {9},
    ]
    assert set(lang.value("noise(array([2**63 - 1] * 50), 1)")) == {2**63 - 2, 2**63 - 1}


def test_noise_shrinks_to_the_element_that_matters(ovid):
    ovid.write("model.py", "def f(image): return int(image[11, 20, 1])")
    spec = """
        input image = read_image("RGB.png")
        relation r {
            image' = noise(image, 5)
            expect out' == out
        }
    """
    text = ovid("run", ovid.write("spec.mr", subject("model:f") + spec), "--seed", 1).stdout
    assert "image[11][20][1]: " in text
    assert 'image 23x37x3 from "RGB.png"' in text


def test_a_report_sums_an_image_up_and_json_keeps_it(ovid):
    ovid.write("model.py", "def f(image): return image")
    spec = """
        input image = read_image("RGB.png")
        relation r {
            image' = brightness(image, 0.5)
            expect out' ~= out within 3
        }
    """
    path = ovid.write("spec.mr", subject("model:f") + spec)
    text = ovid("run", path, "--seed", 1).stdout
    assert "image: 2,553 of 2,553 elements, by up to 12" in text
    assert "differ at" in text
    assert len(text) < 1500
    source = ovid.one(path)["counterexample"]["runs"][0]
    image = source["inputs"]["image"]
    assert (image["dtype"], image["shape"], image["from"]) == ("uint8", [23, 37, 3], "RGB.png")
    levels = [level for row in source["out"] for pixel in row for level in pixel]
    assert base64.b64decode(image["base64"]) == bytes(levels)


def test_a_command_takes_and_gives_files(ovid):
    spec = """
        subject {
            command = ["tee", f"{scratch}/out.png"]
            stdin = png(image)
            output = [parse_image(stdout), read_image(f"{scratch}/out.png")]
        }
        input image = noise(read_image("RGB.png"), 50)
        relation r { expect out == [image, image] }
    """
    assert ovid.one(spec, groups=20)["verdict"] == "pass"


def test_a_service_takes_and_gives_files(ovid):
    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):  # noqa: N802
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body)

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        spec = f"""
            subject {{
                url = "http://127.0.0.1:{server.server_port}/"
                body = png(image)
                output = parse_image(body)
            }}
            input image = noise(read_image("RGBA.png"), 50)
            relation r {{ expect out == image }}
        """
        verdict = ovid.one(spec, "--jobs", 1, groups=3)["verdict"]
        server.shutdown()
    assert verdict == "pass"


def test_a_file_that_changes_is_decoded_again(ovid):
    shutil.copy(ovid.folder / "RGB.png", ovid.folder / "out.png")
    spec = """
        let before = read_image("out.png")
        subject {
            command = ["cp", path, "out.png"]
            output = read_image("out.png")
        }
        input path = "L.png"
        relation r { expect out == read_image(path) != before }
    """
    assert ovid.one(spec, "--jobs", 1, groups=1)["verdict"] == "pass"


def test_bytes_are_base64_in_json(ovid, lang):
    done = lang.sample('input file = read_bytes("RGB.png")\ninput text = base64(file)', 1)
    inputs = json.loads(done.stdout)["relations"][0]["groups"][0]["runs"][0]["inputs"]
    wanted = base64.b64encode((ovid.folder / "RGB.png").read_bytes()).decode()
    assert inputs == {"file": {"base64": wanted}, "text": wanted}
    assert lang.value('[base64("ovid"[:n]) for n in range(4)]') == ["", "bw==", "b3Y=", "b3Zp"]
