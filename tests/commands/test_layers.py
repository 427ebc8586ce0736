"""The rules of docs/architecture.md that can be read off the sources."""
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


def test_only_the_workspace_touches_files():
    assert offenders(r"#include <(fstream|fcntl\.h|unistd\.h|dirent\.h|sys/stat\.h)>|\bfopen\(", ["os"]) == []


def test_the_library_never_prints_or_exits():
    assert offenders(r"#include <iostream>|\b(f?printf|f?puts|fmt::print|exit|abort)\(") == []
