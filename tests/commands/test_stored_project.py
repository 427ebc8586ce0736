"""A project as release 1.1 left it, with its build folder and goldens. Every later release opens it whole."""
import os
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

from support import ROOT, colors_of, result_of, scanloom, tree, write_image


@pytest.fixture(autouse=True)
def stored():
    shutil.copytree(ROOT / "tests/fixtures/stored_project", ".", dirs_exist_ok=True)


def test_its_goldens_pass():
    document = result_of("check", "--strict")
    assert [each["status"] for each in document["results"]] == ["same"] * 8 and "notes" not in document


def test_its_state_says_which_outputs_are_stale():
    os.rename("scanloom.json", "whole.json")
    with open("whole.json") as whole, open("scanloom.json", "w") as less:
        less.writelines(line for line in whole if '"map"' not in line)
    assert result_of("build")["removed"] == ["assets/room.tmj"]


def test_its_record_names_an_edited_source():
    write_image("art/title.png", colors_of("art/title.png")[::-1, :, :3])
    results = result_of("check", "--only", "title.png", status=1)["results"]
    assert [each["sources"] for each in results] == [["art/title.png"]]


def test_its_outputs_are_read_as_inputs():
    before = tree("assets")
    for made in "assets/gbc/title.json", "assets/title.png":
        scanloom("render", made, "-o", "shown.png")
        assert np.array_equal(colors_of("shown.png") >> 3, colors_of("art/title.png") >> 3)

    scanloom("map", "assets/room.tmj", "-o", "room2.tmx", "--strict")
    members = ElementTree.parse("room2.tmx").findall(".//property/properties/property")
    assert [(each.get("type"), each.get("value")) for each in members] == [("file", "art/title.png"),
                                                                           ("color", "#ff102030")]

    scanloom("level", "cove.json", "--out", "assets", "-o", "cove.tmx")
    assert [each.get("duration") for each in ElementTree.parse("cove.tmx").find(".//animation")] == ["200", "200"]
    assert tree("assets") == before
