"""What differs between systems: terminals, line ends, long and foreign names, and on Windows drives and letter case."""
import contextlib
import os
import pty
import re
import shutil
from pathlib import Path

import pytest

from support import (BINARY, ROOT, WINDOWS, load_json, noise, refusal, result_of, scanloom, tree, write, write_image)

windows = pytest.mark.skipif(not WINDOWS, reason="it needs the Windows build")


def on_a_terminal(*arguments, interrupt_at=None, **environment):
    """What the terminal is sent. Ctrl-C is typed once that holds `interrupt_at`."""
    child, terminal = pty.fork()
    if child == 0:
        os.execve(BINARY, [BINARY, *arguments], {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
    shown = b""
    with contextlib.suppress(OSError):
        while piece := os.read(terminal, 4096):
            shown += piece
            if interrupt_at and interrupt_at in shown:
                os.write(terminal, b"\x03")
                interrupt_at = None
    os.close(terminal)
    return os.waitpid(child, 0)[1], shown.decode()


def test_a_terminal_shows_errors_in_red_and_any_name():
    red = r"\x1b\[(1;3|9)1m"
    shown = on_a_terminal("info", "héros.png")[1]
    assert re.search(red + "scanloom:", shown) and "héros.png" in shown
    assert not re.search(red, on_a_terminal("info", "a.png", NO_COLOR="1")[1])
    assert "\x1b" not in refusal("info", "a.png")


def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_trace():
    write("out/a.gif", "old")
    write_image("a.png", noise(200, 200), palette=noise(256, 3))
    status, shown = on_a_terminal("render", "a.png", "--scale", "80", "-o", "out/a.gif", interrupt_at=b"done,")
    assert status != 0 and "done," in shown and tree("out", hidden=True) == {"a.gif": b"old"}


def test_a_checkout_with_crlf_passes_every_kind_of_golden():
    shutil.copytree(ROOT / "samples", "game", ignore=shutil.ignore_patterns("build", "out", "golden", "bazel-*"))
    project = load_json("game/scanloom.json")
    project["steps"] = [{**step, "golden": True} for step in project["steps"]
                        if step["tool"] != "render" and not step.get("reduce")]
    project["steps"].append({"tool": "palette", "inputs": "art/hero", "output": "$out/hero.gpl", "golden": True})
    write("game/scanloom.json", project)
    scanloom("check", "game", "--update")
    shutil.rmtree("game/build")
    converted = set()
    for name, content in tree("game", hidden=True).items():
        if not re.search(rb"[\0-\x08\r]", content):
            converted.add(Path(write(f"game/{name}", content.replace(b"\n", b"\r\n"))).suffix)
    assert converted >= {"", ".json", ".tmx", ".txt", ".gpl", ".ldtk"}
    goldens = tree("game/golden")
    assert {result["status"] for result in result_of("check", "game", "--update")["results"]} == {"same"}
    assert tree("game/golden") == goldens


def test_long_paths_and_any_alphabet():
    folder = "/".join(["спрайты и 絵 🎮" + "x" * 40] * 7)
    write_image(f"art/{folder}/héros.png", noise(2, 2, 3))
    assert result_of("convert", "art/**/h?ros.*", "--to", "tga", "-o", "out")["outputs"] == [f"out/{folder}/héros.tga"]
    assert list(tree("out")) == [f"{folder}/héros.tga"]


def project_with_a_hero():
    write_image("art/Cast/Hero.png", noise(2, 2, 3))
    write("scanloom.json", {"steps": [
        {"tool": "convert", "inputs": "art", "to": "tga", "output": "$out/tga", "golden": True},
        {"tool": "atlas", "inputs": "$out/tga", "output": "$out/sheet.png"}]})
    scanloom("check", "--update")


@pytest.mark.parametrize("redrawn", [False, True])
@pytest.mark.parametrize("old, new", [("Cast/Hero.png", "Cast/hero.png"), ("Cast", "cast")])
def test_a_source_renamed_in_case_alone_renames_its_output_and_golden(old, new, redrawn):
    project_with_a_hero()
    os.rename(f"art/{old}", f"art/{new}")
    (source,) = tree("art")
    if redrawn:
        write_image(f"art/{source}", noise(2, 2, 3, seed=2))
    assert scanloom("check", "--update").stderr == ""
    assert list(tree("golden/tga")) == [source.replace("png", "tga")]
    scanloom("check", "--out", "clean")
    assert tree("build") == tree("clean")


@windows
def test_outputs_that_differ_in_case_alone_are_refused():
    write_image("a/Écran.png", noise(2, 2, 3))
    write_image("b/écran.png", noise(2, 2, 3, seed=2))
    assert "ignores letter case" in refusal("convert", "a", "b", "--to", "tga", "-o", "out")
    assert not os.path.exists("out")


@windows
@pytest.mark.parametrize("names", [["B.png", "b.png"], ["b.png", "B.png"]])
def test_accepting_either_half_of_a_rename_keeps_the_golden(names):
    write_image("golden/b.png", noise(2, 2, 3))
    write_image("actual/B.png", noise(2, 2, 3))
    for name in names:
        scanloom("diff", "golden", "actual", "--update", "--only", name)
        assert tree("golden") == tree("actual")


@windows
def test_a_read_only_output_stays():
    os.chmod(write("out/a.png", "old"), 0o444)
    assert "it is read-only" in refusal("convert", write_image("a.bmp", noise(2, 2, 3)), "-o", "out/a.png")
    assert tree("out", hidden=True) == {"a.png": b"old"}


@windows
def test_an_input_is_safe_under_any_spelling():
    before = Path(write_image("art/a.png", noise(2, 2, 3))).read_bytes()
    assert "would overwrite the input" in refusal("convert", "art/a.png", "-o", r"ART\A.PNG")
    assert tree("art") == {"a.png": before}


@windows
@pytest.mark.parametrize("start", ["z:", "\\\\?\\Z:", ""])
def test_drive_letters_and_backslashes_become_relative_slashes(start):
    here = start + os.getcwd().replace("/", "\\")
    write_image("art/set.png", noise(4, 4, 3))
    write("maps/a.tmx", '<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">'
          r'<tileset firstgid="1" name="s" tilewidth="4" tileheight="4"><image source="..\art\set.png"/></tileset>'
          '<layer name="l" width="1" height="1"><data encoding="csv">1</data></layer></map>')
    outputs = result_of("map", rf"{here}\maps\*.tmx", "-o", r".\out\deep\a.tmj", "--depfile", r"out\a.d")["outputs"]
    assert outputs == ["out/deep/a.tmj"] and load_json(outputs[0])["tilesets"][0]["image"] == "../../art/set.png"
    assert "\\" not in Path("out/a.d").read_text().replace("\\\n", "") and b"\r" not in Path(outputs[0]).read_bytes()


@windows
@pytest.mark.parametrize("output", ["a:b.png", "nul.png", "why?/a.png", "folder./a.png"])
def test_a_name_that_windows_bars_is_refused(output):
    write_image("a.bmp", noise(2, 2, 3))
    assert "Windows allows no name" in refusal("convert", "a.bmp", "-o", output) and os.listdir() == ["a.bmp"]


@windows
def test_a_drive_that_is_absent_and_a_quote_that_is_escaped():
    write_image("a.bmp", noise(2, 2, 3))
    assert "Q:/" in refusal("convert", "a.bmp", "-o", r"q:\out\a.png")
    assert "before a closing quote" in refusal("convert", 'my art" -o out', status=2)
