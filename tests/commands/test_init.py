"""`init` writes a project that builds and checks."""
from pathlib import Path

from image_files import ase_cel, ase_layer, ase_tags, aseprite
from support import load_json, noise, refusal, result_of, scanloom, tree, validate, write, write_image


def test_a_mixed_folder_builds_and_checks():
    colors = noise(4, 3).tolist()
    write_image("art/hero/walk1.pcx", noise(8, 8) % 4, colors)
    write_image("art/wide.pcx", noise(2, 300) % 4, colors)
    write_image("art/logo.png", noise(4, 4, 3))
    write_image("art/logo.bmp", noise(4, 4, 3))
    write("art/title.json", {"view": "flat", "size": [8, 8], "sprites": [{"image": "logo.png", "at": [0, 0]}]})
    write("art/notes.txt", "mine")
    done = scanloom("init", "art")
    assert done.stderr == "" and "skipped art/notes.txt" in done.stdout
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


def test_aseprite_files_get_an_atlas_and_maps_a_render():
    for name in "hero.ase", "slime.aseprite":
        chunks = [ase_layer("art"), ase_cel(0, [[(1, 2, 3, 255)]]), ase_tags(("idle", 0, 0, 0))]
        write(f"art/{name}", aseprite((1, 1), 32, chunks))
    write("art/bad.aseprite", "damaged")
    write("town.tmx", '<map orientation="orthogonal" width="2" height="2" tilewidth="4" tileheight="4"/>')
    write("package.json", {"name": "game"}), write("node_modules/x/logo.png", "not ours")
    result = result_of("init")
    assert ["bad.aseprite" in each for each in result["warnings"]] == [True] and result["skipped"] == ["package.json"]
    scanloom("check", "--update", "--strict")
    sheet = load_json("golden/atlases/art/sheet.json")
    assert list(sheet["animations"]) == ["hero/idle", "slime/idle"] and "anchor" not in sheet["frames"]["hero"]
    assert Path("golden/shots/town.png").exists()


def test_it_never_overwrites_a_project():
    write_image("a.png", noise(4, 4, 3))
    write("scanloom.json", "mine")
    assert "exists already" in refusal("init")
    assert Path("scanloom.json").read_text() == "mine"


def test_a_folder_without_art_is_refused():
    assert "no image" in refusal("init")
