"""Fills photos/ with those of scikit-image's photographs that are CC0 or in the public domain."""

import shutil
from importlib.resources import files
from pathlib import Path

NAMES = ["astronaut.png", "camera.png", "chelsea.png", "coffee.png", "rocket.jpg"]

folder = Path(__file__).parent / "photos"
folder.mkdir(exist_ok=True)
for name in NAMES:
    shutil.copy(str(files("skimage") / "data" / name), folder)
