import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

LAB = [sys.executable, "-m", "ttt_teach", "lab"]
LESSONS = Path(__file__).parents[2] / "notebooks"
FIRST = "00_start_here.ipynb"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and signals")


def copy(home, *arguments, **options):
    command = [*LAB, *arguments, "--copy-only"]
    env = os.environ | {"HOME": str(home), "USERPROFILE": str(home)}
    return subprocess.run(command, cwd=home, env=env, capture_output=True, text=True, **options)


def refusal(home, *arguments, **options):
    result = copy(home, *arguments, **options)
    assert result.returncode == 2 and "Traceback" not in result.stderr, result.stderr
    return result.stderr


def notebooks(folder):
    found = (path for path in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
    return {path.relative_to(folder): unstamped(path) for path in found}


def unstamped(path):
    notebook = json.loads(path.read_bytes())
    notebook["metadata"].pop("ttt_teach", None)
    return notebook


@contextmanager
def lab(home, *arguments):
    """A client of the running server. It must stop cleanly afterwards."""
    places = {f"JUPYTER_{kind}_DIR": str(home / kind.lower()) for kind in ("CONFIG", "DATA")}
    env = os.environ | places | {"JUPYTER_RUNTIME_DIR": str(home / "runtime")}
    env["JUPYTER_TOKEN"] = token = secrets.token_hex()
    command = [*LAB, "--no-browser", *arguments, "--ip", "127.0.0.1", "--port=0"]
    with subprocess.Popen(command, cwd=home, env=env, stdin=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while not any(home.glob("runtime/jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            url = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["url"]
            headers = {"Authorization": f"token {token}"}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                yield client
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("arguments", "folder"),
    [
        ([], "ttt-teach-lessons"),
        (["week 3/α-β"], "week 3/α-β"),
        (["~/mine"], "mine"),
        (["~no-such-user"], "~no-such-user"),
        (["--port", "8899", "--no-browser", "mine"], "mine"),
    ],
)
def test_every_lesson_is_copied(tmp_path, arguments, folder):
    result = copy(tmp_path, *arguments, encoding="utf-8")
    assert str(tmp_path / folder) in result.stdout, result.stderr
    assert Path(FIRST) in notebooks(tmp_path / folder)
    assert notebooks(tmp_path / folder) == notebooks(LESSONS)
    assert not list((tmp_path / folder).rglob(".*"))


@posix_only
def test_only_a_missing_lesson_is_written(tmp_path):
    copy(tmp_path, ".")
    edited, emptied, linked, deleted = sorted(tmp_path.glob("*.ipynb"))[:4]
    edited.write_text("my answers")
    emptied.write_text("")
    linked.unlink()
    linked.symlink_to("unplugged-drive")
    deleted.unlink()
    assert ": 1 file added" in copy(tmp_path, ".").stdout
    assert (edited.read_text(), emptied.read_text()) == ("my answers", "")
    assert linked.is_symlink() and not linked.exists()
    assert unstamped(deleted) == unstamped(LESSONS / deleted.name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["notes"], "not a folder"),
        (["notes/inside"], "Cannot copy the lessons to"),
        (["week", "3"], "not 'week' and '3'"),
        ([""], "empty"),
    ],
)
def test_a_bad_folder_is_refused_and_nothing_changes(tmp_path, arguments, cause):
    (tmp_path / "notes").write_text("Week 3")
    assert cause in refusal(tmp_path, *arguments)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"notes": "Week 3"}


@posix_only
def test_a_full_disk_leaves_no_half_lesson(tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # The limit would cut those files short too.
        assert "File too large" in refusal(tmp_path, "mine", preexec_fn=limit)
    assert list((tmp_path / "mine").iterdir()) == []


@posix_only
def test_it_opens_the_first_lesson_whatever_the_users_jupyter_settings(tmp_path):
    (tmp_path / "config").mkdir()
    settings = {"ServerApp": {"root_dir": str(tmp_path / "config")}}
    (tmp_path / "config" / "jupyter_server_config.json").write_text(json.dumps(settings))
    other = tmp_path / "data" / "kernels" / "python3" / "kernel.json"
    other.parent.mkdir(parents=True)
    other.write_text(json.dumps({"argv": ["another-python"], "display_name": "Other"}))
    with lab(tmp_path, "my lessons") as client:
        assert client.get("/").headers["location"].rstrip("?") == f"/lab/tree/{FIRST}"
        assert client.get(f"/api/contents/{FIRST}").json()["type"] == "notebook"
        assert "another-python" not in client.get("/api/kernelspecs/python3").json()["spec"]["argv"]
        assert httpx.get(client.base_url.join("api/contents"), trust_env=False).status_code == 403


@posix_only
def test_the_users_options_win_and_their_paths_start_where_they_typed_them(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"ServerApp": {"base_url": "/class/"}}))
    options = ["--config", "mine.json", "--LabApp.default_url=/lab", "--allow-root"]
    with lab(tmp_path, *options, "--notebook-dir", ".") as client:
        assert client.get("/").headers["location"].rstrip("?") == "/class/lab"
        assert client.get(f"/api/contents/ttt-teach-lessons/{FIRST}").status_code == 200
