import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from ttt_teach import Tree, export

RARE = "\U000f4321"  # For private use, so no real font has it.


def write_font(path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 900))
    pen.lineTo((1000, 0))
    pen.closePath()
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder([".notdef", "wedge"])
    font.setupCharacterMap({ord(RARE): "wedge"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "wedge": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "wedge": (1000, 0)})
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": "Wedge", "styleName": "Regular", "psName": "Wedge"})
    font.setupOS2()
    font.setupPost()
    path.parent.mkdir(parents=True)
    font.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font in the way that Linux does")
def test_a_missing_character_is_reported_until_a_font_has_it(tmp_path):
    tree = Tree([1, 2], names=[RARE])
    for kind in "png", "pdf":
        with pytest.warns(UserWarning, match=r"No installed font has .*U\+F4321"):
            export(tree, tmp_path / f"before.{kind}")
    write_font(tmp_path / "fonts" / "wedge.ttf")
    code = f"""from ttt_teach import Tree, export
for kind in "png", "pdf": export(Tree([1, 2], names=[{RARE!a}]), "after." + kind)"""
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-c", code],
        cwd=tmp_path,
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path)},
        check=True,
    )
    assert b"Wedge" in (tmp_path / "after.pdf").read_bytes()
    assert (tmp_path / "after.png").read_bytes() != (tmp_path / "before.png").read_bytes()
