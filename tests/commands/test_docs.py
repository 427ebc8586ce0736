"""The manual is true: its commands run, its links lead somewhere, and it covers every option and limit."""
import os
import re
import shutil
import subprocess

import pytest

from support import BINARY, ROOT, scanloom

PAGES = {str(path.relative_to(ROOT)): path.read_text()
         for path in [ROOT / "README.md", ROOT / "samples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
SCRIPTS = {page: "".join(re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
           for page, text in PAGES.items()}


@pytest.fixture(scope="module")
def built_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs") / "samples"
    shutil.copytree(ROOT / "samples", folder, ignore=shutil.ignore_patterns("build", "out"))
    scanloom("build", folder)
    return folder


@pytest.mark.parametrize("page", [page for page, script in SCRIPTS.items() if script])
def test_the_commands_run(page, built_sample):
    shutil.copytree(built_sample, "samples")
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", SCRIPTS[page]], cwd="samples", capture_output=True,
                          text=True, env={**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr


def test_links_lead_to_files():
    for page, text in PAGES.items():
        for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', text):
            assert ((ROOT / page).parent / target).exists(), f"{page} links to {target}"


@pytest.mark.parametrize("command", re.findall(r"^  (\w+)  ", scanloom("--help").stdout, re.MULTILINE))
def test_every_option_is_on_its_page(command):
    pages = {"schema": ["build"], "render": ["render", "maps"]}.get(command, [command]) + ["commands"]
    text = "".join(PAGES[f"docs/{page}.md"] for page in pages)
    flags = re.findall(r"^  (?:-\w,)?(--[\w-]+)", scanloom(command, "--help").stdout, re.MULTILINE)
    assert [flag for flag in flags if flag not in text] == []


def test_the_limits_are_those_of_the_code():
    source = (ROOT / "lib/scanloom/base/limits.hpp").read_text().replace("int64_t{1}", "1").replace("'", "")
    limits = {}
    for name, value in re.findall(r"^constexpr \w+ (\w+) = (.*);", source, re.MULTILINE):
        limits[name] = eval(value, {}, limits)
    listed = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", PAGES["docs/limits.md"], re.MULTILINE)
    assert limits and {name: int(value.replace(",", "")) for name, value in listed} == limits
