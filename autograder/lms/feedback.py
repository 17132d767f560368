"""nbgrader's own feedback page, made readable offline and quick to render for a whole class."""

import html
import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nbgrader
from jinja2 import pass_context
from latex2mathml.converter import convert_to_element
from nbconvert.exporters import HTMLExporter
from nbconvert.filters.highlight import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode, from_dict
from pygments.formatters import HtmlFormatter

from autograder.grading.gradebook import Marks
from autograder.grading.late import update_penalties
from autograder.grading.setup import opened

FORMGRADER = Path(nbgrader.__file__).parent / "server_extensions" / "formgrader"
# With this policy the page runs no script and fetches nothing, whatever a student or a comment puts in it.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
# Stands in for the 250 kB style sheet of the classic notebook.
STYLE = """
div.prompt, .anchor-link { display: none }
body > .container { max-width: 980px }
div.cell { margin: .6em 0 }
pre { white-space: pre-wrap; word-break: normal; margin: 0 }
.output_area pre { background: none; border: none; padding: .2em .6em }
.nbgrader_cell { margin-bottom: .3em }
math[display=block] { margin: .8em 0 }
td, th { padding: .2em .8em; border-bottom: 1px solid #ddd }
img { max-width: 100% }
""" + HtmlFormatter().get_style_defs(".highlight")


class MathRenderer(IPythonRenderer):
    """Writes MathML, which browsers draw themselves. nbgrader's page would fetch MathJax."""

    def block_math(self, body: str) -> str:
        return _mathml(body, "block") or super().block_math(body)

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline") or super().inline_math(body)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: str) -> str | None:
    try:
        tree = convert_to_element(re.sub(r"\{aligned\}", "{align*}", latex), display=display)
    except Exception:  # its errors share no base class; a student's broken LaTeX is shown as typed
        return None
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)  # so that only the serialiser escapes
        element.attrib.pop("href", None)
    return ElementTree.tostring(tree, encoding="unicode")


@lru_cache(maxsize=1024)
def _markdown(source: str, attachments: str) -> str:
    renderer = MathRenderer(escape=True, allow_harmful_protocols=False, attachments=json.loads(attachments))
    return MarkdownWithMath(renderer=renderer).render(source)


class FeedbackPage(HTMLExporter):
    """Used by `nbgrader generate_feedback` and by `autograder export` alike."""

    parent: Any  # nbgrader's GenerateFeedback, when that is the caller

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **options,
            template_name="feedback",
            extra_template_basedirs=[str(FORMGRADER / "templates")],
            extra_template_paths=[str(FORMGRADER / "static" / "node_modules" / "bootstrap" / "dist" / "css")],
        )
        # Most cells are the same in every notebook.
        highlight = lru_cache(maxsize=1024)(Highlight2HTML(pygments_lexer="python", parent=self))
        self.register_filter("highlight_code", lambda source, **_: highlight(source))
        self.register_filter("filter_data_type", lambda data: [kind for kind in data if kind == "text/plain"])
        self._shared = self._init_resources({})
        self._shared["include_css"] = lru_cache(self._shared["include_css"])

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        return _markdown(source, json.dumps(context.get("cell", {}).get("attachments", {})))

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        with opened(Path(self.parent.coursedir.root)) as (_course, book):  # a manual mark may have moved it
            update_penalties(book, (resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]))
        nb, resources = self._preprocess(nb, self._init_resources(resources))
        return self._render(nb, resources["nbgrader"]), resources

    def page(self, path: Path, marks: Marks, comments: dict[str, Any]) -> str:
        """From marks that were read in bulk. nbgrader's GetGrades step takes a query for each cell."""
        notebook = from_dict(json.loads(path.read_bytes()))
        max_score = 0.0
        for cell in notebook.cells:
            cell.source = "".join(cell.source)
            flags = cell.metadata.get("nbgrader", {})
            if flags.get("solution"):
                comment = comments[flags.grade_id]
                unmarked = "Not marked yet." if flags.grade_id in marks.awaiting else None
                flags.comment = comment.manual_comment or comment.auto_comment or unmarked
            if flags.get("grade"):
                flags.score = marks.score(flags.grade_id)
                max_score += flags.points
        totals = {"score": marks.after_penalty, "max_score": max_score, "late_penalty": marks.penalty}
        return self._render(notebook, {"notebook": path.stem, **totals})

    def _render(self, notebook: NotebookNode, totals: dict[str, Any]) -> str:
        shown = {
            name.removeprefix("exclude_"): not getattr(self, name)
            for name in self.trait_names()
            if name.startswith("exclude_")
        }
        content = {f"include_{name.removesuffix('_cell')}": value for name, value in shown.items()}
        resources = {**self._shared, "nbgrader": totals, "inlining": {"css": [STYLE]}, "global_content_filter": content}
        head, _, body = self.template.render(nb=notebook, resources=resources).partition("</head>")
        head = re.sub(r"(?s)<script.*?</script>", "", head).replace(
            "<head>", f'<head>\n<meta http-equiv="Content-Security-Policy" content="{POLICY}">', 1
        )
        body = re.sub(r'(<a href="#check_(\w+)">)Test cell', r"\1\2", body)
        return f"{head}</head>{body}".lstrip()
