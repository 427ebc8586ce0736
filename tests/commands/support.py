"""Runs the binary that SCANLOOM names, and makes and reads its files with Pillow as an independent codec."""
import functools
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SCANLOOM", ROOT / "build/bin/scanloom")).absolute()
# BINARY is then a script that runs the program under Wine or qemu.
EMULATOR = os.environ.get("SCANLOOM_EMULATOR", "")
WINDOWS = EMULATOR == "wine"
needs_posix = pytest.mark.skipif(WINDOWS, reason="it needs POSIX names, signals or limits")
SANITIZED = bool(os.environ.get("SCANLOOM_SANITIZE"))
too_slow_sanitized = pytest.mark.skipif(SANITIZED, reason="other tests take the same paths")
limits_memory = pytest.mark.skipif(SANITIZED or bool(EMULATOR), reason="a sanitizer or emulator takes memory too")
needs_no_emulator = pytest.mark.skipif(bool(EMULATOR), reason="it needs the program itself")


def scanloom(*arguments, status=0, **options):
    done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, errors="replace",
                          timeout=300, **options)
    assert status in (None, done.returncode), done.stderr
    return done


def result_of(*arguments, status=0):
    """The --json document, held to its schema."""
    document = json.loads(scanloom(*arguments, "--json", status=status).stdout)
    validate(document, "result")
    return document


def refusal(*arguments, status=3, **options):
    """The message of a run that must fail."""
    return scanloom(*arguments, status=status, **options).stderr


def write(path, content):
    """Writes bytes, text or a JSON value, and returns the path."""
    if not isinstance(content, (bytes, str)):
        content = json.dumps(content)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load_json(path):
    return json.loads(Path(path).read_bytes())


@functools.cache
def validator(name):
    import jsonschema  # Slow to load, and most files of tests never need it.
    schema = load_json(ROOT / f"schemas/{name}.schema.json")
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def validate(document, schema):
    """Holds a JSON value to schemas/<schema>.schema.json."""
    validator(schema).validate(document)


def write_image(path, pixels, palette=None, **options):
    """Saves rows of grey values, colours, or indices into a list of RGB colours; returns the path."""
    image = Image.fromarray(np.array(pixels, dtype=np.uint8))
    if palette is not None:
        image.putpalette(np.array(palette, dtype=np.uint8).tobytes())
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)
    return path


def solid(width, height, color):
    return np.tile(np.array(color, dtype=np.uint8), (height, width, 1))


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(256, size=shape, dtype=np.uint8)


def colors_of(path):
    """RGBA rows, with every fully transparent pixel 0, 0, 0, 0."""
    pixels = np.array(Image.open(path).convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


def indices_of(path):
    image = Image.open(path)
    assert image.mode == "P"
    return np.array(image)


def tree(folder, hidden=False):
    """The content of each file under a folder, by relative path."""
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in sorted(paths.items()) if hidden or "/." not in f"/{name}"}
