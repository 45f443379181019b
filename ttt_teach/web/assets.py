"""The JavaScript and CSS of a view as texts, or as a whole page. There is no bundler or CDN."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from ttt_teach.scenes.styles import COLOURS, STYLES, Style

SHARED = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+\.js)";\n', re.MULTILINE)
_DARK_HOSTS = '[data-jp-theme-light="false"] .ttt, .vscode-dark .ttt, [theme="dark"] .ttt'
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body class="ttt {kind}">
<main{data}><p>This page needs JavaScript, and a browser from 2023 or later.</p></main>
{stored}
<script type="module">{code}</script>
</body>
</html>
"""


def whole_page(
    title: str, kind: str, code: str, style: str, policy: str, *stored: str, **data: object
) -> str:
    """`kind` is the body's class. Its code finds `stored` in plain scripts, and `data` on main."""
    attributes = "".join(f' data-{name}="{escape(str(value))}"' for name, value in data.items())
    scripts = "\n".join(f'<script type="text/plain">{each}</script>' for each in stored)
    parts = {"kind": kind, "code": code, "style": style, "policy": policy}
    return _PAGE.format(title=escape(title), data=attributes, stored=scripts, **parts)


@cache
def policy_for(code: str) -> str:
    """With this, the browser itself forbids any request, and any script but `code`."""
    digest = b64encode(sha256(code.encode()).digest()).decode()
    return f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'"


def _modules(*entries: str | Path) -> dict[Path, str]:
    """The code of each entry and of all that it imports, with a module after those it needs."""
    modules: dict[Path, str] = {}

    def add(file: Path) -> None:
        if file not in modules:
            code = file.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(code):
                add((file.parent / imported).resolve())
            modules[file] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", code))

    for entry in entries:
        add((SHARED / entry).resolve())
    return modules


@cache
def script(*entries: str | Path) -> str:
    """The modules as one, since a widget's code cannot import a file.

    They then share one scope, so their top-level names must differ.
    """
    return "\n".join(_modules(*entries).values())


@cache
def stylesheet_for(*entries: str | Path, follow_system_theme: bool = False) -> str:
    """The rules of a view: for each of its modules, the CSS file of that name if there is one."""
    sheets = (module.with_suffix(".css") for module in _modules(*entries))
    return stylesheet(*filter(Path.exists, sheets), follow_system_theme=follow_system_theme)


@cache
def stylesheet(*names: str | Path, follow_system_theme: bool = False) -> str:
    """The shared rules, then the named files. In a notebook the theme is the notebook's."""
    light, dark = (
        "".join(f"--ttt-{name}:{shades[theme]};" for name, shades in COLOURS.items())
        for theme in (0, 1)
    )
    dark += "color-scheme:dark;"
    rules = [f".ttt{{{light}}}", f"{_DARK_HOSTS}{{{dark}}}"]
    if follow_system_theme:
        rules.append(f"@media (prefers-color-scheme: dark){{.ttt{{{dark}}}}}")
    rules += [f".ttt .s-{name}{{{';'.join(_css(style))}}}" for name, style in STYLES.items()]
    rules += [(SHARED / name).read_text(encoding="utf-8") for name in ("base.css", *names)]
    return "\n".join(rules)


def _css(style: Style) -> Iterator[str]:
    if style.fill:
        yield f"fill:var(--ttt-{style.fill});text-anchor:{style.align}"
    if style.stroke:
        yield f"stroke:var(--ttt-{style.stroke});stroke-width:{style.width}px"
    if style.dashed:
        yield "stroke-dasharray:4 3"
    if style.bold:
        yield "font-weight:bold"
    if style.italic:
        yield "font-style:italic"
