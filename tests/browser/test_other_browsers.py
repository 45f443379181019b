"""The site solves a tree in Firefox and in WebKit. A page drives it, so they need no driver."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.browser.file_host import SUB_PATH, hosting
from tests.browser.lab import PATIENCE
from ttt_teach import alphabeta

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
DRIVER = """<!doctype html><iframe src="SITE/solve/" width="1000" height="700"></iframe>
<script type="module">
const page = () => document.querySelector("iframe").contentDocument;
const until = async (find) => {
    while (!find()) await new Promise((done) => setTimeout(done, 100));
    return find();
};
const button = (label) =>
    until(() => [...page().querySelectorAll("button")].find((b) => b.textContent === label));
until(() => page().querySelector("#warning")?.textContent).then((words) => fetch(`said?${words}`));
const text = await until(() => page().querySelector("textarea"));
text.value = "TREE";
text.dispatchEvent(new Event("input"));
(await button("Step through")).click();
(await button("Next cutoff")).click();
await until(() => page().querySelector(".ttt-stepper .s-strike")?.getBoundingClientRect().width);
fetch(`said?${encodeURIComponent(page().querySelector(".ttt-stepper [role=status]").textContent)}`);
</script>"""


def firefox(home, port):
    # Whatever Firefox itself would ask of the internet goes to our own server, which refuses it.
    proxy = {"type": 1, "http": "'127.0.0.1'", "ssl": "'127.0.0.1'", "failover_direct": "false"}
    proxy |= {"http_port": port, "ssl_port": port, "allow_bypass": "false"}
    lines = (f'user_pref("network.proxy.{name}", {value});' for name, value in proxy.items())
    (home / "user.js").write_text("\n".join(lines))
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return program and [program, "--headless", "--no-remote", "--profile", home]


def webkit(home, port):
    program = next(Path("/usr/lib").glob("*/webkit*/MiniBrowser"), None)
    return program and shutil.which("xvfb-run") and ["xvfb-run", "--auto-servernum", program]


@pytest.mark.parametrize("command_for", [firefox, webkit])
def test_a_tree_is_solved(built_site, tmp_path, command_for):
    driver = DRIVER.replace("SITE", SUB_PATH).replace("TREE", str(AIMA))
    (built_site / "driver.html").write_text(driver)
    with hosting(built_site) as host:
        if not (command := command_for(tmp_path, host.server_port)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("that browser is not installed")
        process = subprocess.Popen(
            [*command, host.url.replace(f"{SUB_PATH}/", "driver.html")],
            env=os.environ | {"HOME": str(tmp_path)},
            start_new_session=True,
        )
        try:
            for _ in range(PATIENCE * 10):
                if said := [
                    unquote(path.partition("?")[2]) for path in host.asked if "said?" in path
                ]:
                    break
                time.sleep(0.2)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(PATIENCE)
    assert alphabeta(AIMA)[13].text in said
