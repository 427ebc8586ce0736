"""The four rules of docs/build.md, case by case. test_build_model.py tries them in random histories."""
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import (BINARY, ROOT, colors_of, load_json, needs_posix, noise, refusal, result_of, scanloom, solid, tree,
                     write, write_image)

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def art(path, color=RED):
    return write_image(path, solid(4, 4, color))


def convert(inputs, output, **keys):
    return {"tool": "convert", "inputs": inputs, "output": output, **keys}


def atlas(inputs, output, **keys):
    return {"tool": "atlas", "inputs": inputs, "output": output, **keys}


def project(*steps, path="scanloom.json", **keys):
    write(path, {**keys, "steps": list(steps)})


def scene(path, **sprite):
    return write(path, {"view": "flat", "size": [4, 4], "sprites": [sprite]})


def color_of(path):
    return tuple(colors_of(path)[0, 0, :3])


def refused_without_harm(*arguments, status=3):
    before = tree(".")
    message = refusal(*arguments, status=status)
    after = tree(".")
    assert {name: after.get(name) for name in before} == before
    return message


def temporary_files():
    return list(Path().rglob(".scanloom-tmp-*"))


class TestAFailureIsRemembered:
    @pytest.mark.parametrize("step, slip", [
        (convert("art", "$out/x", to="tga"), "art/a.bmp"),
        ({"tool": "pcx2spr", "inputs": "art", "output": "$out/x", "save-palette": "$out/g.pal"}, "art/z.png")])
    def test_a_refused_step_fails_until_it_is_mended_and_keeps_its_outputs(self, step, slip):
        for name in "art/a.png", "art/b.png":
            write_image(name, [[0, 1]], [RED, GREEN])
        project(step)
        scanloom("build")
        before = tree("build")
        write_image(slip, [[0, 1]], [BLUE, RED])
        assert refused_without_harm("build") == refused_without_harm("build")
        os.remove(slip)
        scanloom("build")
        assert tree("build") == before

    def test_so_does_a_step_that_clashes_with_another(self):
        art("art/a.png"), art("art/b.png"), art("c.png")
        project(convert("c.png", "$out/c.png"), convert("art", "$out", to="png"))
        scanloom("build")
        art("art/c.png")
        assert "would both write" in refused_without_harm("build") == refused_without_harm("build")

    @pytest.mark.parametrize("inputs, built", [
        ("$out/x", True), ("$out/x/*.png", True), ("art", True), ("**/*.png", True), ("$out/t*/*.png", True),
        ("$out/*.png", False), ("$out/title.png", False), ("$out", False)])
    def test_it_stops_only_the_steps_that_need_its_outputs(self, inputs, built):
        art("art/a.png"), write("bad.pcx", "no picture")
        project(convert("bad.pcx", "$out/title.png"), convert("art", "$out/x", to="png"),
                convert("art", "$out/title_art", to="png"), atlas(inputs, "sheets/s.png"))
        assert ("because steps[0] (convert) failed" in refusal("build")) != built
        assert Path("sheets/s.png").exists() == built


class TestAFileIsWhatTheSystemSays:
    def test_dots_after_a_link(self):
        art("real/art/a.png"), art("art/a.png", GREEN)
        scene("real/scenes/s.json", image="../art/a.png")
        os.symlink("real/scenes", "scenes")
        scanloom("render", "scenes/s.json", "-o", "scenes/../o.png", "--depfile", "o.d")
        assert color_of("real/o.png") == RED and " real/art/a.png" in Path("o.d").read_text()

    @pytest.mark.parametrize("path, image", [("in/s.json", "../a.png"), ("s.json", "in/../a.png")])
    def test_a_folder_that_becomes_a_link_is_a_change(self, path, image):
        art("a.png"), art("far/a.png", GREEN), os.mkdir("in"), scene(path, image=image)
        project({"tool": "render", "inputs": path, "output": "$out/s.png"})
        scanloom("build")
        os.rename("in", "far/in"), os.symlink("far/in", "in")
        scanloom("build")
        assert color_of("build/s.png") == GREEN

    def test_a_reference_written_through_a_link_can_be_followed(self):
        write_image("hill.png", noise(12, 12, 3))
        os.makedirs("far/away"), os.symlink("far/away", "maps")
        scanloom("heightmap", "hill.png", "-o", "maps", "--previews", "previews")
        assert Path("maps", load_json("maps/hill.json")["preview"]).exists()

    def test_two_names_of_one_output_clash(self):
        art("a.png"), os.mkdir("x"), os.symlink("x", "y")
        project(convert("a.png", "x/a.bmp"), convert("a.png", "y/a.bmp"))
        assert "would both write" in refusal("build")

    @pytest.mark.parametrize("original, copy", [("v1", "v2"), ("v1/assets", "v1/assets 2")])
    def test_a_copy_leaves_the_original_alone(self, original, copy):
        art("v1/assets/art/a.png"), art("v1/assets/art/b.png")
        project(convert("art", "../game/gfx", to="bmp"), path="v1/assets/scanloom.json")
        scanloom("build", "v1/assets")
        before = tree("v1/game")
        shutil.copytree(original, copy)
        folder = Path("v2/assets" if copy == "v2" else copy)
        os.remove(folder / "art/b.png")
        scanloom("build", folder)
        assert tree("v1/game") == before and (copy != "v2" or list(tree("v2/game")) == ["gfx/a.bmp"])

    def test_a_project_moved_whole_is_up_to_date(self):
        art("p/art/a.png")
        project(convert("art", "$out/x", to="bmp"), path="p/scanloom.json")
        scanloom("build", "p")
        os.renames("p", "deep/q")
        assert scanloom("build", "deep/q").stdout == "up to date\n"

    @pytest.mark.parametrize("output, left", [("$out/x", ["x/a.png"]), ("$out/y", ["x/a.png", "x/b.png", "y/a.png"])])
    def test_a_state_is_taken_over_only_by_the_project_that_moved(self, output, left):
        art("p/art/a.png"), art("p/art/b.png")
        project(convert("art", "$out/x", to="png"), path="p/scanloom.json")
        scanloom("build", "p", "--out", "o")
        os.rename("p", "q"), os.remove("q/art/b.png")
        project(convert("art", output, to="png"), path="q/scanloom.json")
        scanloom("build", "q", "--out", "o")
        assert list(tree("o")) == left

    def test_a_folder_is_a_name_and_no_glob(self):
        art("Game [v2]/walk1.png"), art("Game 2/walk1.png", GREEN)
        scanloom("render", scene("Game [v2]/s.json", frames="walk*.png"), "-o", "s.png")
        assert color_of("s.png") == RED
        assert result_of("convert", "Game [v2]/*.png", "-o", "o", "--to", "bmp")["outputs"] == ["o/walk1.bmp"]
        assert "Game [v2]/none.png: cannot read" in refusal("info", "Game [v2]/none.png")


class TestNothingThatIsReadIsWritten:
    @pytest.mark.parametrize("arguments", [
        ["build", "sheet.json"], ["build", "--depfile", "scanloom.json"], ["build", "--depfile", "build/a.png"],
        ["check", "--update", "--junit", "scanloom.json"], ["check", "--junit", "art/a.png"],
        ["check", "--junit", "build/a.png"], ["check", "--junit", "golden/a.png"], ["check", "--junit", "link.xml"],
        ["check", "--report", "link.html"], ["check", "--depfile", "golden/a.png"], ["build", "--out", "golden"],
        ["build", "--depfile", "golden/a.png"],
        ["convert", "art/a.png", "-o", "build/a.png", "--depfile", "build/a.png"]])
    def test_by_any_writer(self, arguments):
        art("art/a.png"), os.symlink("art/a.png", "link.xml"), os.symlink("art/a.png", "link.html")
        project(convert("art/a.png", "$out/a.png", golden=True))
        project(atlas("art", "sheet.png"), path="sheet.json")
        scanloom("check", "--update")
        refused_without_harm(*arguments)

    def test_an_empty_value_is_wrong_usage(self):
        art("a.png"), art("b.png", GREEN)
        assert "--output has an empty value" in refused_without_harm("convert", "--output=", "a.png", "b.png", status=2)

    @pytest.mark.parametrize("arguments", [["diff", "", "shots", "--update"], ["diff", "shots", "", "--update"],
                                           ["check", ""], ["info", ""]])
    def test_so_is_an_empty_argument(self, arguments):
        art("a.png"), art("shots/b.png")
        refused_without_harm(*arguments, status=2)

    def test_what_a_broken_scene_may_name(self):
        art("a.png"), art("mine.png", GREEN), write("s.json", "{")
        project(convert("a.png", "ui/a.png"))
        scanloom("build")
        project({"tool": "render", "inputs": "s.json", "output": "$out/s.png"}, convert("a.png", "mine.png"))
        assert "mine.png: this file of yours is not replaced while steps[0] fails" in refused_without_harm("build")

    def test_art_that_is_taken_for_the_output_folder(self):
        art("art/a.png"), art("art/ui/a.png", GREEN)
        project(convert("art", "$out/", to="png"))
        assert "among the inputs of steps[0]" in refused_without_harm("build", "--out", "art/ui")

    def test_a_golden_that_is_a_link_to_another(self):
        art("shots/a.png"), art("shots/b.png", GREEN), art("golden/b.png", GREEN), os.symlink("b.png", "golden/a.png")
        assert "golden/b.png, so it is not replaced" in refused_without_harm("diff", "golden", "shots", "--update")

    @pytest.mark.parametrize("output", ["art/b.png", "$out/link.png"])
    @pytest.mark.parametrize("reader", [convert("art/b.png", "$out/b.bmp"), atlas("art", "$out/s.png"),
                                        {"tool": "render", "inputs": "s.json", "output": "$out/s.png"}])
    def test_a_later_steps_source(self, output, reader):
        art("a.png"), art("art/b.png", GREEN), scene("s.json", image="art/b.png")
        os.mkdir("build"), os.symlink("../art/b.png", "build/link.png")
        project(convert("a.png", output), reader)
        for _ in range(2):
            assert "would overwrite the input art/b.png" in refused_without_harm("build")

    def test_a_file_that_nothing_reads_is_replaced(self):
        art("a.png"), art("game/a.png", GREEN)
        project(convert("a.png", "game/a.png"))
        scanloom("build")
        assert color_of("game/a.png") == RED and scanloom("build").stdout == "up to date\n"

    @pytest.mark.parametrize("reader", [convert("art/hero.png", "$out/o.png"),
                                        {"tool": "render", "inputs": "s.json", "output": "$out/o.png"}])
    def test_a_former_output_that_is_named_becomes_a_source(self, reader):
        art("hero.bmp"), scene("s.json", image="art/hero.png")
        project(convert("hero.bmp", "art/hero.png"))
        scanloom("build")
        project(reader)
        scanloom("build", "--strict")
        project()
        scanloom("build")
        assert color_of("art/hero.png") == RED

    def test_a_former_output_in_the_output_folder_is_kept_but_not_read(self):
        art("a.bmp")
        project(convert("a.bmp", "$out/a.png"))
        scanloom("build")
        project(convert("$out/a.png", "$out/a.tga"))
        assert "no earlier step makes" in refused_without_harm("build")

    def test_update_follows_no_link_out_of_the_goldens(self):
        art("a.png"), art("art/a.png", GREEN), art("art/b.png", GREEN), os.mkdir("golden")
        os.symlink("../art", "golden/ref")
        project(convert("a.png", "$out/a.png", golden=True))
        scanloom("check", "--update")
        scanloom("diff", "golden", "build", "--update")
        assert list(tree("art")) == ["a.png", "b.png"]
        project(convert("a.png", "$out/a.png", golden=True), convert("a.png", "$out/ref/a.png", golden=True))
        assert "a link leads this out of golden" in refused_without_harm("check", "--update")
        assert "a link leads this out of golden" in refused_without_harm("diff", "golden", "build", "--update")

    def test_update_replaces_no_source_in_the_golden_folder(self):
        write_image("golden/a.png", noise(4, 4, 3))
        project({"tool": "render", "inputs": "golden/a.png", "output": "$out/a.png", "scale": 2, "golden": True})
        assert "also read as the input" in refused_without_harm("check", "--update")

    def test_goldens_that_are_the_outputs_by_a_link(self):
        art("a.png"), os.symlink("build", "golden")
        project(convert("a.png", "$out/a.bmp", golden=True))
        assert "a folder of their own" in refusal("check")


class TestOnlyOurOwnIsDeleted:
    def test_goldens_and_edited_stale_outputs_are_never_art(self):
        art("a.png"), art("b.png", GREEN)
        project(convert(".", "$out/x", to="png"), atlas("$out/x", "$out/s.png", golden=True))
        scanloom("check", "--update"), scanloom("check")
        art("build/x/b.png", BLUE), os.remove("b.png")
        for _ in range(2):
            assert "build/x/b.png" in scanloom("build").stderr
            assert list(load_json("build/s.json")["frames"]) == ["a"]

    def test_a_stale_output_among_the_inputs_is_left_and_not_read(self):
        art("a.bmp"), art("art/b.png")
        project(convert("a.bmp", "art/a.png"))
        scanloom("build")
        project(atlas("art", "$out/s.png"))
        assert "art/a.png: no step makes this any more" in scanloom("build").stderr
        assert list(load_json("build/s.json")["frames"]) == ["b"] and Path("art/a.png").exists()

    def test_a_link_in_place_of_a_stale_output_is_not_followed(self):
        art("a.bmp")
        project(convert("a.bmp", "$out/x/a.png"))
        scanloom("build")
        os.rename("build/x", "mine"), os.symlink("../mine", "build/x")
        project()
        scanloom("build")
        assert Path("mine/a.png").exists()

    def test_a_failing_run_leaves_its_neighbours_alone(self):
        art("a/x.png"), art("b/x.png", GREEN)
        for _ in range(25):
            shutil.rmtree("o", ignore_errors=True)
            runs = [subprocess.Popen([BINARY, "heightmap", *inputs, "-o", "o/m"], stderr=subprocess.DEVNULL)
                    for inputs in (["a", "b"], ["a"], ["a", "b"])]
            assert [run.wait() for run in runs] == [3, 0, 3]
            assert Path("o/m", load_json("o/m/x.json")["preview"]).with_suffix(".json").exists()

    def test_temporary_files_stay_while_their_run_lives_and_no_longer(self):
        write_image("a.png", noise(64, 64, 3))
        write("s.json", {"view": "flat", "size": [900, 900], "sprites": [{"image": "a.png", "velocity": [1, 0]}]})
        project({"tool": "render", "inputs": "s.json", "output": "far/f.png", "series": True, "duration": 900000})
        with subprocess.Popen([BINARY, "build"]) as run:
            while not temporary_files():
                time.sleep(0.002)
            run.send_signal(signal.SIGSTOP)
            staged = set(temporary_files())
            scanloom("convert", "a.png", "-o", "far/a.bmp")
            alive = set(temporary_files())
            run.kill()
        assert staged <= alive
        project()
        scanloom("build")
        assert not temporary_files()

    def test_whatever_process_now_has_the_number_in_their_name(self):
        art("a.png")
        project(convert("a.png", "$out/a.png", golden=True))
        for folder in "o", "golden/deep":
            write(f"{folder}/.scanloom-tmp-{os.getpid()}-0", "half")
        scanloom("convert", "a.png", "-o", "o/a.bmp"), scanloom("check", status=1)
        assert not temporary_files()


@pytest.mark.parametrize("arguments", [
    ["render", "s.json", "-o", "o/f.png", "--series", "--duration", 20000],
    ["convert", "art", "-o", "o", "--to", "bmp"]])
def test_open_files_do_not_grow_with_the_outputs(arguments):
    for number in range(500):
        art(f"art/{number}/a.png")
    scene("s.json", image="art/0/a.png", velocity=[1, 0])
    scanloom(*arguments, "-j", 4, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert len(tree("o")) == 500


def test_a_build_folder_of_version_1_is_taken_over():
    shutil.copytree(ROOT / "tests/fixtures/stored_build", ".", dirs_exist_ok=True)
    before = tree("assets")
    scanloom("check")
    shutil.copytree(ROOT / "tests/fixtures/stored_build", ".", dirs_exist_ok=True)
    os.remove("art/b.png")
    assert result_of("build")["removed"] == ["assets/tga/b.tga"]
    assert tree("assets") == {"tga/a.tga": before["tga/a.tga"]}


@needs_posix
def test_a_name_that_is_not_utf8_is_a_warning_where_it_goes_into_json():
    name = os.fsdecode(b"art/caf\xe9.png")
    art(name)
    assert scanloom("convert", "art", "-o", "o", "--to", "bmp").stderr == ""
    for arguments in ["atlas", "art", "-o", "s.png"], ["info", name, "--json"]:
        assert "is not UTF-8" in scanloom(*arguments).stderr
        refusal(*arguments, "--strict")
