"""Turns a chapter into a Jupyter notebook that needs nothing beside it but this package.

The chapter's code cells stay as they are. Its text is written for Sphinx, so the figures, listings,
citations and links in it are replaced by plain Markdown.
"""

import base64
import html
import re
import textwrap
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from pybtex.database import BibliographyData, parse_file

FOLDER = "notebooks"
"""Among the book's sources."""
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_CODE_CELL = re.compile(r"^```\{code-cell\}.*\n((?::.*\n)*)\n?((?s:.*?))\n```$", re.MULTILINE)
_DIRECTIVE = re.compile(
    r"^```\{(?P<kind>figure|literalinclude)\} (?P<path>.+)\n"
    r"(?P<options>(?::.*\n)*)(?P<body>(?s:.*?))```$",
    re.MULTILINE,
)
_OPTION = re.compile(r'^:([\w-]+): "?(.*?)"?$', re.MULTILINE)
_SUBSTITUTION = re.compile(r"\{\{ ([\w.]+) \}\}")
_CITATION = re.compile(r"\{cite\}`(.+?)`")
# markup.text escapes all punctuation. These marks, which are %'(),-./:; mean nothing in a cell.
_HARMLESS_ENTITY = re.compile(r"&#(?:37|39|4[014-7]|5[89]);")
_PLAINER = {
    r"(?m)^\{download\}.*\n": "",
    r"\{term\}`([^`<]+?)(?: <[^`]+>)?`": r"\1",
    r"\{bdg-\w+\}`([^`]+)`": r"\1",
    r"\[([^\]]+)\]\((?!https?:)[^)]*(?:\.md|#)[^)]*\)": r"\1",  # a link to a page of the book
    r"(?m)^:::+\{\w+\} (.+)$": r"**\1**\n",
    r"(?m)^(?::::+|\{\.note-below\})$\n?": "",
    r"(?m)^(.+)\n: ": r"**\1.** ",  # an entry of a list of definitions
}


def _value(values: Mapping[str, Any], found: re.Match[str]) -> str:
    """A name that nothing computes is left for Sphinx, which reports it with its line."""
    group, _, name = found[1].rpartition(".")
    return str((values.get(group, {}) if group else values).get(name, found[0]))


def _listing(path: Path, options: dict[str, str]) -> str:
    text = path.read_text(encoding="utf-8")
    if "start-after" in options:
        text = text.partition(options["start-after"])[2].partition("\n")[2]
    else:
        text = "".join(text.partition(options["start-at"])[1:])
    text = textwrap.dedent(text.partition(options["end-before"])[0].rstrip())
    return f"`{options['caption']}`\n\n```{options['language']}\n{text}\n```"


def _citation(works: BibliographyData, found: re.Match[str]) -> str:
    cited = []
    for work in (works.entries[key] for key in found[1].split(",") if key in works.entries):
        first, *others = work.persons["author"]
        name = " ".join([*first.prelast_names, *first.last_names]).strip("{}")
        text = f"{name}{' et al.' if others else ''}, {work.fields['year']}"
        cited.append(f"[{text}]({work.fields['url']})" if "url" in work.fields else text)
    return f"({'; '.join(cited)})"


def _markdown_cell(text: str, page: Path, sources: Path, works: BibliographyData) -> Any:
    text = _CITATION.sub(partial(_citation, works), text)
    for pattern, plain in _PLAINER.items():
        text = re.sub(pattern, plain, text)
    text = _HARMLESS_ENTITY.sub(lambda found: html.unescape(found[0]), text)
    pictures = {}

    def shown(found: re.Match[str]) -> str:
        if found["kind"] == "literalinclude":
            return _listing(page.parent / found["path"], dict(_OPTION.findall(found["options"])))
        picture = sources / found["path"].lstrip("/")
        pictures[picture.name] = {"image/svg+xml": base64.b64encode(picture.read_bytes()).decode()}
        caption = html.unescape(found["body"].strip())
        return f"![{picture.stem}](attachment:{picture.name})\n\n*{caption}*"

    cell = nbformat.v4.new_markdown_cell(_DIRECTIVE.sub(shown, text).strip())  # type: ignore[no-untyped-call]
    if pictures:
        cell.attachments = pictures
    return cell


def _cells(page: Path, sources: Path, values: Mapping[str, Any]) -> Iterator[Any]:
    works = parse_file(sources / "references.bib")
    parts = _CODE_CELL.split(_FRONT_MATTER.sub("", page.read_text(encoding="utf-8")))
    for place in range(0, len(parts), 3):
        text, *code = parts[place : place + 3]
        for section in filter(str.strip, re.split(r"(?m)^(?=#{2,3} )", text)):
            filled = _SUBSTITUTION.sub(partial(_value, values), section)
            yield _markdown_cell(filled, page, sources, works)
        if code:
            options, source = code
            solution = {"tags": ["solution"], "jupyter": {"source_hidden": True}}
            metadata = solution if "hide-cell" in options else {}
            yield nbformat.v4.new_code_cell(source, metadata=metadata)  # type: ignore[no-untyped-call]


def write(page: Path, name: str, sources: Path, values: Mapping[str, Any]) -> None:
    """`values` are the book's substitutions."""
    cells = list(_cells(page, sources, values))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # A random one would make two builds differ.
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})  # type: ignore[no-untyped-call]
    (sources / FOLDER).mkdir(exist_ok=True)
    nbformat.write(notebook, sources / FOLDER / f"{name}.ipynb")  # type: ignore[no-untyped-call]
