"""The Python recipes of the cookbook print what it shows."""

import doctest
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_recipes(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/data", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    # A blank line, in place of the fence, ends what a recipe is expected to print.
    text = (ROOT / "docs/cookbook.md").read_text().replace("```", "")
    recipes = doctest.DocTestParser().get_doctest(text, {}, "cookbook.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(recipes)
    assert failed == 0 < attempted
