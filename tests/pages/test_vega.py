import sys
from types import SimpleNamespace

import pytest

from netcord import cache
from netcord.rendering import vega


@pytest.fixture
def bundle_first(monkeypatch, tmp_path):
    """With nothing cached, runs `bundle_meanwhile` to its end and gives the script."""
    monkeypatch.setenv("NETCORD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(vega, "Thread", lambda target, **_: SimpleNamespace(start=target))
    monkeypatch.setattr(vega, "_bundle", lambda: "made in this process")

    def script():
        vega.bundle_meanwhile.__wrapped__()
        return vega.vega_script.__wrapped__()

    cache.clear_memory()
    yield script
    cache.clear_memory()


def test_another_process_bundles_without_importing_from_the_users_folder(
    bundle_first, monkeypatch, tmp_path
):
    (tmp_path / "vl_convert.py").write_text("def javascript_bundle(): return 'not Vega'")
    monkeypatch.chdir(tmp_path)
    assert "vegaEmbed" in bundle_first()


def test_the_script_is_made_even_if_no_process_can_be_started(bundle_first, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert bundle_first() == "made in this process"
