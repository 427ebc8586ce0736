"""Make and Ninja follow `--depfile`."""
import os
import subprocess
import time

import pytest

from support import BINARY, colors_of, refusal, solid, tree, write, write_image

COMMAND = f"'{BINARY}' render scene.json -o out.png --depfile out.d"
RULES = {
    "make": ("Makefile", f"out.png: scene.json\n\t{COMMAND}\n-include out.d\n"),
    "ninja": ("build.ninja", f"rule r\n  command = {COMMAND}\n  depfile = out.d\n  deps = gcc\n  restat = 1\n"
                             "build out.png: r scene.json\n")}


def ran(tool):
    """Whether the tool had work to do."""
    # File times tick coarsely, and both tools go by them.
    time.sleep(0.02)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    said = subprocess.run([tool], check=True, capture_output=True, text=True, env=environment).stdout
    time.sleep(0.02)
    return "scene.json" in said


def scene(**sprite):
    write("scene.json", {"view": "flat", "size": [2, 2], "sprites": [{"at": [0, 0], **sprite}]})


@pytest.mark.parametrize("tool", RULES)
@pytest.mark.parametrize("name", ["my art/a b.png", "a#1.png", "$cost$.png", "é (2).png", "50%.png"])
def test_an_edit_is_followed(tool, name):
    write(*RULES[tool])
    write_image(name, solid(2, 2, (1, 2, 3)))
    scene(image=name)
    assert ran(tool) and not ran(tool)
    write_image(name, solid(2, 2, (9, 9, 9)))
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 9


@pytest.mark.parametrize("tool", RULES)
def test_a_frame_that_comes_or_goes_is_followed(tool):
    write(*RULES[tool])
    write_image("art/walk2.png", solid(2, 2, (2, 2, 2)))
    scene(frames="art/walk*.png")
    assert ran(tool) and not ran(tool)
    write_image("art/walk1.png", solid(2, 2, (1, 1, 1)))
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 1
    os.remove("art/walk1.png")
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 2


def test_a_name_that_make_would_misread_is_refused():
    write_image("a;b.png", solid(2, 2, (1, 2, 3)))
    assert "a;b.png" in refusal("convert", "a;b.png", "-o", "a.pcx", "--depfile", "a.d")


def test_a_depfile_never_replaces_an_input():
    write_image("art/a.png", solid(2, 2, (1, 2, 3)))
    before = tree("art")
    refusal("convert", "art/a.png", "-o", "a.pcx", "--depfile", "art/a.png")
    assert tree("art") == before
