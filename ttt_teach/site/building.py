"""Writes the site: a front page, a page for each presenter, and all that they load."""

import json
import os
import secrets
import shutil
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from ttt_teach.errors import InputError
from ttt_teach.formats.files import FileName, as_path, cause, make_folder
from ttt_teach.scenes.frames import frames_of
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.site.host import first_news
from ttt_teach.site.runtime import runtime_files
from ttt_teach.web.assets import script, stylesheet_for

_STATIC = Path(__file__).with_name("static")
_LIST = ".ttt-teach-site"  # What the last build wrote, so that the next removes nothing else.
_EXAMPLE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


class _Page(NamedTuple):
    title: str
    file: str  # In web/, with the class of its view.
    view: str
    menus: dict[str, tuple[str, dict[str, str]]]  # By the address's field: a label, and choices.


_PAGES = {
    "solve": _Page("Solve your own tree", "tree_lab.js", "TreeLabView", {}),
    "play": _Page(
        "Play, then ask why",
        "play.js",
        "PlayView",
        {"game": ("Game", {"tic-tac-toe": "Tic-tac-toe", "connect-four": "Connect Four"})},
    ),
    "practice": _Page(
        "Practise for the exam",
        "practice.js",
        "PracticeView",
        {
            "mode": ("Mode", {"guided": "Guided", "exam": "Exam"}),
            "algorithm": ("Search", {"alphabeta": "Alpha-beta", "minimax": "Minimax"}),
            "prune_on_tie": ("Prune if", {"yes": "α ≥ β", "no": "α > β"}),
            "depth": ("Depth", {"2": "2 plies", "3": "3 plies", "4": "4 plies"}),
        },
    ),
}


def build_site(folder: FileName) -> int:
    """Gives the site's size in bytes. If anything fails, an earlier site there is left whole."""
    target = Path(os.path.realpath(as_path(folder)))
    _require_replaceable(target)
    files = _site_files()
    files[_LIST] = "\n".join([_LIST, *files]).encode()
    draft, old = (target.with_name(f".{target.name}.{secrets.token_hex(4)}") for _ in range(2))
    try:
        for name, data in files.items():
            make_folder((draft / name).parent)
            (draft / name).write_bytes(data)
        if target.exists():
            target.rename(old)
        draft.rename(target)
    except OSError as error:
        raise InputError(f"Cannot write the site to {target}: {cause(error)}.") from None
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for spare in draft, old:
            shutil.rmtree(spare, ignore_errors=True)
    return sum(map(len, files.values()))


def _require_replaceable(target: Path) -> None:
    if target.exists() and not target.is_dir():
        raise InputError(f"Cannot write the site to {target}: it is a file.")
    ours = (target / _LIST).read_text("utf-8").split("\n") if (target / _LIST).is_file() else []
    for file in target.rglob("*"):
        if not file.is_dir() and (name := file.relative_to(target).as_posix()) not in ours:
            raise InputError(
                f"{target} holds {name}, which no build of the site wrote. The whole folder is "
                "replaced, so move that away or name another folder."
            )


def _site_files() -> dict[str, bytes]:
    assets = runtime_files()
    loaded = sum(len(assets[name]) for name in ("pyodide.asm.wasm", "stdlib.pack", "package.pack"))
    texts = {
        "worker.js": _static("worker.js"),
        "front.js": script(_STATIC / "front.js"),
        "front.css": stylesheet_for(_STATIC / "front.js", follow_system_theme=True),
    }
    for name, page in _PAGES.items():
        modules = page.file, _STATIC / "host.js"
        texts[f"{name}.js"] = f"{script(*modules)}\nopenPage({page.view});"
        texts[f"{name}.css"] = stylesheet_for(*modules, follow_system_theme=True)
    assets |= {name: text.encode() for name, text in texts.items()}

    # The folder is named for its content, so that a browser never mixes two builds.
    folder = f"assets-{_digest(assets)}"
    pages = {"index.html": _front_page(folder)}
    pages |= {f"{name}/index.html": _tool_page(name, folder, loaded) for name in _PAGES}
    files = {f"{folder}/{name}": data for name, data in assets.items()}
    files |= {name: html.encode() for name, html in pages.items()}
    kept = {"build": _digest(files), "files": [name.removesuffix("index.html") for name in files]}
    offline = f"const SITE = {json.dumps(kept)};\n{_static('service_worker.js')}"
    return files | {"service_worker.js": offline.encode()}


def _front_page(assets: str) -> str:
    frames = frames_of(alphabeta(_EXAMPLE), "The front page", 900)
    search = {"header": frames.header(len(frames)), "page": frames.page(0, len(frames))}
    title = "Minimax and alpha-beta, step by step"
    return _page("front", title, "./", assets, _static("front.html"), json.dumps(search))


def _tool_page(name: str, assets: str, loaded: int) -> str:
    page, menus = _PAGES[name], []
    for field, (label, choices) in page.menus.items():
        options = (
            f'<option value="{key}">{escape(text)}</option>' for key, text in choices.items()
        )
        menus.append(f'<label>{label} <select name="{field}">{"".join(options)}</select></label>')
    parts = {"name": name, "title": page.title, "menus": "\n".join(menus), "bytes": loaded}
    main = Template(_static("tool.html")).substitute(parts)
    return _page(name, page.title, "../", assets, main, first_news(name))


def _page(name: str, title: str, root: str, assets: str, main: str, first: str) -> str:
    links = []
    for each in _PAGES:
        current = ' aria-current="page"' if each == name else ""
        links.append(f'<a href="{root}{each}/"{current}>{each.capitalize()}</a>')
    parts = {"name": name, "title": title, "root": root, "assets": assets, "main": main}
    stored = first.replace("<", "\\u003c")  # Or "</script>" in a text would end it.
    return Template(_static("page.html")).substitute(parts, links="\n".join(links), first=stored)


def _static(name: str) -> str:
    return (_STATIC / name).read_text("utf-8")


def _digest(files: dict[str, bytes]) -> str:
    return sha256(b"".join(sha256(data).digest() for data in files.values())).hexdigest()[:10]
