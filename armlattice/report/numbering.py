"""A Sphinx extension that lets Sphinx read the book's pages in several processes.

Jupyter Book always loads sphinx_multitoc_numbering, which does not say whether it allows that. It
only numbers sections, once all pages have been read, so it does.
"""

from sphinx.application import Sphinx


def _declare_safe(app: Sphinx) -> None:
    if numbering := app.extensions.get("sphinx_multitoc_numbering"):
        numbering.parallel_read_safe = True


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", _declare_safe)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
