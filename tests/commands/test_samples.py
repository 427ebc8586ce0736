"""The sample game builds cleanly, matches its goldens, and shows what its README says."""
import shutil

import pytest

from support import ROOT, colors_of, indices_of, load_json, result_of, scanloom, too_slow_sanitized, tree, validate

SCHEMA_OF_OUTPUT = {
    "atlas.json": "atlas",
    "rival.json": "atlas",
    "cave-props.json": "atlas",
    "*/title-*.json": "tiles",
    "props.json": "tileset",
    "ways*/*.json": "tileset",
    "*/terrain.json": "terrain",
    "heightmaps/*.json": "heightmap",
    "heightmaps/Previews/*.json": "record",
}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A built copy, in a folder whose name needs quoting."""
    folder = tmp_path_factory.mktemp("sample") / "Gullwick à la carte"
    shutil.copytree(ROOT / "samples", folder, ignore=shutil.ignore_patterns("build", "out"))
    assert scanloom("build", folder, "--strict").stderr == ""
    return folder


def test_check_passes_with_a_golden_for_every_picture_map_and_atlas(game):
    document = result_of("check", game, "--strict")
    validate(document, "result")
    assert [result["status"] for result in document["results"]] == ["same"] * len(tree(game / "golden"))
    golden_steps = ("shots/", "consoles/", "maps/", "atlas.", "rival.")
    watched = [name for name in tree(game / "build") if name.startswith(golden_steps)]
    assert list(tree(game / "golden")) == watched


def test_the_record_of_sources_is_up_to_date(game):
    shutil.copytree(game, "copy")
    scanloom("check", "copy", "--update")
    assert tree("copy/golden", hidden=True) == tree(game / "golden", hidden=True)


@too_slow_sanitized
def test_one_thread_builds_the_same_bytes(game):
    shutil.copytree(game, "copy", ignore=shutil.ignore_patterns("build"))
    scanloom("build", "copy", "--jobs", 1)
    assert tree("copy/build") == tree(game / "build")


def test_each_source_names_its_schema_and_follows_it():
    samples = ROOT / "samples"
    for pattern, schema in {"*.json": "project", "levels/*.json": "level", "scenes/*.json": "scene"}.items():
        paths = list(samples.glob(pattern))
        assert paths, pattern
        for path in paths:
            document = load_json(path)
            assert (path.parent / document["$schema"]).resolve() == ROOT / f"schemas/{schema}.schema.json"
            validate(document, schema)


def test_each_output_follows_its_schema(game):
    seen = set()
    for pattern, schema in SCHEMA_OF_OUTPUT.items():
        for path in (game / "build").glob(pattern):
            validate(load_json(path), schema)
            seen.add(path)
    assert seen == set((game / "build").rglob("*.json"))


def test_sprites_keep_the_indices_of_the_art(game):
    drawings = list(game.glob("art/*/*.pcx"))
    assert len(drawings) == len(tree(game / "build/sprites"))
    for path in drawings:
        indices = indices_of(path)
        assert (game / f"build/sprites/{path.stem}.spr").read_bytes() == bytes(indices.shape[::-1]) + indices.tobytes()


def test_the_title_is_indexed(game):
    assert indices_of(game / "build/shots/title.png").shape == (400, 640)


def test_the_snes_shows_the_title_exactly(game):
    scanloom("render", game / "scenes/title-snes.json", "-o", "title.png", "--scale", 2, "--out", game / "build")
    assert (colors_of("title.png") >> 3 == colors_of(game / "golden/consoles/title-snes.png") >> 3).all()


def test_the_guard_is_partly_behind_a_wall_and_turns_through_eight_views(game):
    def guard_at(time):
        sprites = result_of("render", game / "scenes/dungeon.json", "-o", "dungeon.png",
                            "--advance-animations", time)["renders"][0]["sprites"]
        return next(sprite for sprite in sprites if sprite.get("name") == "guard")

    guard = guard_at(0)
    left, _, width, _ = guard["rect"]
    (first, last), = guard["visible"]
    assert left + width // 4 < first < left + width // 2 and last == left + width - 1
    assert {guard_at(time)["view"] for time in range(0, 4000, 500)} == set(range(8))


def test_a_redrawn_frame_of_the_walk_fails_the_check(game):
    shutil.copytree(game, "copy")
    shutil.copy("copy/art/hero/walk1.pcx", "copy/art/hero/walk3.pcx")
    results = result_of("check", "copy", status=1)["results"]
    assert {result["name"]: result["sources"] for result in results if result["status"] != "same"} == dict.fromkeys(
        ["atlas.json", "atlas.png", "shots/walk.gif"], ["art/hero/walk3.pcx"])
