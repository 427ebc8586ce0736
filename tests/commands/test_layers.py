"""The rules of docs/architecture.md that can be read off the sources."""
import collections
import re

from support import ROOT

LEVELS = {"base": 0, "os": 1, "model": 1, "formats": 2, "ops": 2, "render": 2, "workspace": 3, "load": 4, "jobs": 5,
          "commands": 6, "project": 7, ".": 8}
LIBRARY = ROOT / "lib/scanloom"
SOURCES = {path.relative_to(LIBRARY): path.read_text() for path in LIBRARY.rglob("*.?pp")}


def layer_of(path):
    return path.parts[0] if len(path.parts) > 1 else "."


def offenders(pattern, allowed=()):
    return [str(path) for path, text in SOURCES.items() if layer_of(path) not in allowed and re.search(pattern, text)]


def test_includes_point_down():
    assert len(SOURCES) > 100
    for path, text in SOURCES.items():
        own = layer_of(path)
        for included in re.findall(r'#include "(.*)"', text):
            assert included.startswith("scanloom/"), f"{path} includes {included}"
            folder = included.split("/")[1] if included.count("/") > 1 else "."
            assert folder == own or LEVELS[folder] < LEVELS[own], f"{path} includes {included}"


def test_system_headers_are_for_os_alone():
    libraries = r"fmt/|igzip_lib|crc\.h|CLI/|gmock/|stb_|nlohmann/|gif_lib|libdeflate|zlib|zstd|xxhash|pugixml"
    system = rf"(?m)^#include <(?!{libraries})([\w/]+\.h|csignal|fstream)>"
    assert offenders(system) != [] and offenders(system, ["os"]) == []
    assert [path.name for path in (ROOT / "tools").glob("*.?pp") if re.search(system, path.read_text())] == []
    assert offenders(r"\bfopen\(|#include <filesystem>", ["os"]) == []


def test_commands_and_loaders_reach_files_through_the_workspace():
    assert offenders(r"\b(Disk|FileSystem|StagedFile)\b", ["os", "workspace", "jobs", "project", "."]) == []


def test_no_folder_is_crowded():
    counts = collections.Counter(path.parent for path in SOURCES)
    assert {folder: count for folder, count in counts.items() if count > 32} == {}


def test_the_library_never_prints_or_exits():
    assert offenders(r"#include <iostream>|\b(f?printf|f?puts|fmt::print|exit|abort)\(") == []
