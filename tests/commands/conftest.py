"""Each test of the command line runs in an empty folder of its own."""
import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
