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


def said_by(tool):
    # File times tick coarsely, and both tools go by them.
    time.sleep(0.02)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    said = subprocess.run([tool], check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          env=environment).stdout
    time.sleep(0.02)
    return said


def ran(tool):
    """Whether the tool had work to do."""
    return "scene.json" in said_by(tool)


def scene(**sprite):
    write("scene.json", {"view": "flat", "size": [2, 2], "sprites": [{"at": [0, 0], **sprite}]})


@pytest.mark.parametrize("tool", RULES)
@pytest.mark.parametrize("name", ["my art/a b.png", "a#1.png", "$cost$.png", "é (2).png", "50%.png", "art/tile[1].png",
                                  "art/Game [v2]/a.png"])
def test_an_edit_is_followed(tool, name):
    write(*RULES[tool])
    write_image(name, solid(2, 2, (1, 2, 3)))
    scene(image=name)
    assert ran(tool) and not ran(tool)
    write_image(name, solid(2, 2, (9, 9, 9)))
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 9
    os.rename(name, "other.png")
    scene(image="other.png")
    assert ran(tool)


@pytest.mark.parametrize("tool", RULES)
@pytest.mark.parametrize("name, others", [("tile[1].png", ["tile1.png"]), ("hero's.png", []),
                                          ("b&w.png", ["b", "w.png"])])
def test_a_name_that_ninja_cannot_follow_is_a_warning_and_hides_no_edit(tool, name, others):
    write(*RULES[tool])
    for other in others:
        write(other, "")
    write_image(name, solid(2, 2, (1, 2, 3)))
    scene(image=name)
    assert f"warning: {name}: Ninja cannot follow" in said_by(tool)
    write_image(name, solid(2, 2, (9, 9, 9)))
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 9


def test_an_old_file_that_comes_to_match_a_name_hides_no_edit_from_make():
    write(*RULES["make"])
    write("tile1.png", "")
    write_image("art/tile[1].png", solid(2, 2, (1, 2, 3)))
    scene(image="art/tile[1].png")
    assert ran("make")
    os.rename("tile1.png", "art/tile1.png")
    write_image("art/tile[1].png", solid(2, 2, (9, 9, 9)))
    assert ran("make") and colors_of("out.png")[0, 0, 0] == 9


@pytest.mark.parametrize("tool", RULES)
@pytest.mark.parametrize("folder", ["art", "old (2)"])
def test_a_frame_that_comes_or_goes_is_followed(tool, folder):
    write(*RULES[tool])
    write_image(f"{folder}/walk2.png", solid(2, 2, (2, 2, 2)))
    scene(frames=f"{folder}/walk*.png")
    assert ran(tool) and not ran(tool)
    write_image(f"{folder}/walk1.png", solid(2, 2, (1, 1, 1)))
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 1
    os.remove(f"{folder}/walk1.png")
    assert ran(tool) and colors_of("out.png")[0, 0, 0] == 2


def test_a_name_that_make_would_misread_is_refused():
    write_image("a;b.png", solid(2, 2, (1, 2, 3)))
    assert "a;b.png" in refusal("convert", "a;b.png", "-o", "a.pcx", "--depfile", "a.d")


def test_a_depfile_never_replaces_an_input():
    write_image("art/a.png", solid(2, 2, (1, 2, 3)))
    before = tree("art")
    refusal("convert", "art/a.png", "-o", "a.pcx", "--depfile", "art/a.png")
    assert tree("art") == before
