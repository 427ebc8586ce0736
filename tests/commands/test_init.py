"""`init` writes a project that builds and checks."""
from pathlib import Path

from support import load_json, noise, refusal, scanloom, tree, validate, write, write_image


def test_a_mixed_folder_builds_and_checks():
    colors = noise(4, 3).tolist()
    write_image("art/hero/walk1.pcx", noise(8, 8) % 4, colors)
    write_image("art/wide.pcx", noise(2, 300) % 4, colors)
    write_image("art/logo.png", noise(4, 4, 3))
    write_image("art/logo.bmp", noise(4, 4, 3))
    write("art/title.json", {"view": "flat", "size": [8, 8], "sprites": [{"image": "logo.png", "at": [0, 0]}]})
    write("art/notes.txt", "mine")
    assert scanloom("init", "art").stderr == ""
    validate(load_json("scanloom.json"), "project")
    assert not Path("build").exists()
    scanloom("check", "--update")
    scanloom("check")
    assert sorted(tree("build")) == ["images/logo.png", "images/png/logo.png", "images/wide.png", "shots/title.png",
                                     "sprites/hero/walk1.pal", "sprites/hero/walk1.spr"]


def test_a_damaged_file_is_left_out_with_a_warning():
    write_image("good.png", noise(4, 4, 3))
    write("bad.png", "damaged")
    assert "bad.png" in scanloom("init").stderr
    scanloom("build")
    assert list(tree("build")) == ["images/good.png"]


def test_it_never_overwrites_a_project():
    write_image("a.png", noise(4, 4, 3))
    write("scanloom.json", "mine")
    assert "exists already" in refusal("init")
    assert Path("scanloom.json").read_text() == "mine"


def test_a_folder_without_art_is_refused():
    assert "no image" in refusal("init")
