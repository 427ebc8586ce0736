"""Each test of the command line runs in an empty folder of its own."""
import os

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def links_need_posix(scratch_folder, monkeypatch):
    """Wine shows the program no link or pipe of this system as what it is, so a test that makes one is skipped."""
    if os.environ.get("SCANLOOM_EMULATOR") == "wine":
        for name in "symlink", "mkfifo":
            monkeypatch.setattr(os, name, lambda *_, **__: pytest.skip("it needs POSIX links or pipes"))
