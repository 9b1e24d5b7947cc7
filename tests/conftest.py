import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["browser"]

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")

CACHE_VARIABLES = "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_receipts(tmp_path_factory):
    """Keeps batches' receipts out of the user's cache, and leaves the judge's weights in it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(cache / "huggingface")))
        for name in CACHE_VARIABLES:
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Where the editor keeps presets and dropped files, in place of the user's folders."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.setattr("panocrop.editor.presets.user_config_path", lambda *_, **__: home)
    monkeypatch.setattr("panocrop.editor.dropping.user_pictures_path", lambda: home)
    return home
