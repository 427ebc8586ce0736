"""The rules that all commands share: usage, inputs, outputs and batches."""
import os
import re
import shutil
import subprocess

import pytest

from support import BINARY, EMULATOR, ROOT, needs_posix, noise, refusal, result_of, scanloom, tree, write, write_image

COMMANDS = re.findall(r"^  (\w+)  ", scanloom("--help").stdout, re.MULTILINE)


def picture(path, seed=1):
    return write_image(path, noise(3, 3, 3, seed=seed), format="PNG")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_version_link_and_wrong_usage(command):
    text = scanloom(command, "--help").stdout
    assert f"Example:\n  scanloom {command}" in text
    if not EMULATOR:
        assert subprocess.check_output([BINARY.with_name(f"scanloom-{command}"), "--help"], text=True) == text
    assert re.fullmatch(r"scanloom \d+\.\d+\.\d+\n", scanloom(command, "--version").stdout)
    assert 'did you mean "--strict"' in refusal(command, "--strikt", status=2)


@pytest.mark.parametrize("arguments, message", [
    ("", "no command"), ("convrt", 'did you mean "convert"'), ("convert a.png", "needs -o"),
    ("convert -o a.png", "0 inputs"), ("convert a.png -o", "needs a value"),
    ("convert a.png -o b.pcx -j 0", "--jobs"), ("convert a.png -o b.pcx -j 1.5", "--jobs"),
    ("convert a.png -o b.pcx -o c.pcx", "more than once")])
def test_wrong_usage(arguments, message):
    assert message in refusal(*arguments.split(), status=2)


def test_folders_are_mirrored_in_natural_order():
    for name in ("walk10.png", "walk2.PNG", "sub é/a b.png", ".hidden.png", ".git/a.png"):
        picture(f"art/{name}")
    write("art/notes.txt", "skipped")
    result = result_of("convert", "art", "--to", "pcx", "-o", "out")
    assert result["outputs"] == ["out/sub é/a b.pcx", "out/walk2.pcx", "out/walk10.pcx"]


@pytest.mark.parametrize("glob, outputs", [
    ("art/*.png", ["a", "b[1]"]), ("art/**/*.png", ["a", "b[1]", "deep/c"]), ("art/?.png", ["a"]),
    ("art/b[1].png", ["b[1]"]), ("*/deep/*", ["art/deep/c"])])
def test_globs(glob, outputs):
    for name in ("a.PNG", "b[1].png", "deep/c.png"):
        picture(f"art/{name}")
    scanloom("convert", glob, "--to", "pcx", "-o", "out")
    assert list(tree("out")) == [f"{name}.pcx" for name in outputs]


@pytest.mark.parametrize("argument", ["none.png", "none/*.png", "empty"])
def test_an_input_that_matches_nothing(argument):
    os.mkdir("empty")
    assert argument in refusal("convert", argument, "--to", "pcx", "-o", "out")
    assert os.listdir() == ["empty"]


def test_a_bad_input_does_not_stop_the_batch():
    picture("art/b.png")
    write("art/a.png", "damaged")
    write("art/c.png", "")
    result = result_of("convert", "art", "--to", "pcx", "-o", "out", status=3)
    assert [error.split(":")[0] for error in result["errors"]] == ["art/a.png", "art/c.png"]
    assert os.listdir("out") == ["b.pcx"]


def test_an_output_with_the_same_bytes_is_left_untouched():
    scanloom("convert", picture("a.png"), "-o", "a.pcx")
    before = os.stat("a.pcx")
    scanloom("convert", "a.png", "-o", "a.pcx")
    assert (os.stat("a.pcx").st_ino, os.stat("a.pcx").st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_clashing_outputs_stop_everything():
    for name in ("a.png", "b.png", "b.bmp"):
        picture(f"art/{name}")
    message = refusal("convert", "art", "--to", "pcx", "-o", "out")
    assert "b.png" in message and "b.bmp" in message and os.listdir() == ["art"]


def test_a_refused_run_begins_no_record():
    write_image("art/a.png", noise(9, 9, 3))
    write_image("art/a.bmp", noise(9, 9, 3, seed=2))
    refusal("heightmap", "art", "-o", "out")
    assert os.listdir() == ["art"]


@pytest.mark.parametrize("output", ["art/a.png", "./art/../art/a.png", "link/a.png"])
def test_an_input_is_never_overwritten(output):
    picture("art/a.png")
    os.symlink("art", "link")
    before = tree("art")
    assert "a.png" in refusal("convert", "art/a.png", "-o", output)
    assert tree("art") == before


def test_bytes_do_not_depend_on_jobs_or_locale():
    write_image("art/big.png", noise(700, 300, 4))
    for number in range(9):
        picture(f"art/{number}.png", number)
    for jobs, locale in [(1, "C"), (7, "tr_TR.UTF-8")]:
        scanloom("convert", "art", "--to", "png", "-o", f"out{jobs}", "-j", jobs, env={**os.environ, "LC_ALL": locale})
    assert tree("out1") == tree("out7")


@needs_posix
def test_a_name_that_is_not_utf_8_still_gives_json():
    picture(os.fsdecode(b"art/caf\xe9.png"))
    assert result_of("convert", "art", "--to", "pcx", "-o", "out")["status"] == 0
    assert os.listdir(b"out") == [b"caf\xe9.pcx"]


def test_the_files_that_help_shows_work_together():
    def shown(command):
        text = scanloom(command, "--help").stdout
        return re.findall(r"^  \{.*?\}$(?!\n    )", text, re.MULTILINE | re.DOTALL)

    for name in ("water", "sand", "hero", "brick", "hills", "art/coin"):
        write_image(f"{name}.png", noise(8, 8, 3))
    scanloom("transitions", "water.png", "sand.png", "-o", "terrain")
    shutil.copytree(ROOT / "samples/art/cave", ".", dirs_exist_ok=True)
    for level, words in zip(shown("level"), ("costs 1", "20 objects of type coin"), strict=True):
        assert words in scanloom("level", write("level.json", level), "-o", "level.tmx").stdout
    scenes = shown("render")
    assert len(scenes) == 3
    for scene in scenes:
        scanloom("render", write("title.json", scene), "-o", "title.png")
    write("scanloom.json", *shown("build"))
    scanloom("check", "--update")
    assert list(tree("golden")) == ["title.png"]


@pytest.mark.parametrize("content, arguments, status, message", [
    ("ff0000", "convert in.json -o game.gpl", 2, "`scanloom palette`"),
    (" \n", "render in.json -o a.png", 3, "in.json: the file is empty"),
    ({"crc": "0"}, "render in.json -o a.png", 3, '"view": "blocks"'),
    ({"terrains": []}, "render in.json -o a.png", 3, "terrain.preview.tmx"),
    ({"terrain": ".", "legend": {".": "sand"}, "rows": ["."]}, "level in.json -o a.tmx", 3, "is a folder"),
    ({"terrain": "t.json", "legend": {".": {"terrain": "sand", "cost": "2"}}, "rows": ["."]}, "level in.json -o a.tmx",
     3, 'legend["."].cost')])
def test_a_newcomers_slip_is_told_the_way(content, arguments, status, message):
    write("in.json", content)
    assert message in refusal(*arguments.split(), status=status)


def test_a_whole_number_may_have_a_point_in_a_project():
    write_image("a.png", [[(255, 0, 0)]])
    step = {"tool": "palette", "inputs": ["a.png"], "output": "$out/a.pal", "pal-bits": 8.0, "colors": 4.0}
    scanloom("build", write("p.json", {"steps": [step]}))
    assert tree("build")["a.pal"][:3] == bytes([255, 0, 0])


def test_transitions_says_which_order_a_folder_gave():
    for name in ("water", "sand"):
        write_image(f"art/{name}.png", noise(8, 8, 3))
    assert scanloom("transitions", "art", "-o", "a").stdout == "precedence, lowest first: sand, water\n"
    assert scanloom("transitions", "art/water.png", "art/sand.png", "-o", "b").stdout == ""
