"""Imports point one way, and each outside library is imported from one place."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each may import only those after it.
LAYERS = [
    "__main__",
    "cli",
    "pytest_plugin",
    "__init__",
    "api",
    "explore",
    "deriving",
    "experiments",
    "grading",
    "report",
    "project",
    "documents",
    "checking",
    "proving",
    "models",
    "solvers",
    "language",
    "results",
    "terms",
]
HOMES = {"z3": "solvers", "sympy": "solvers", "lark": "language"}
HOMES |= {"markdown_it": "documents", "pylatexenc": "documents"}
HOMES |= {"pathspec": "project", "tomli": "project", "pytest": "pytest_plugin"}
HOMES |= {"starlette": "explore", "uvicorn": "explore", "latex2mathml": "report"}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "proofcheck").rglob("*.py"))
}


def imported_by(path):
    """Imports inside functions count too."""
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base


IMPORTS = {module: sorted(set(imported_by(path))) for module, path in FILES.items()}
EDGES = [(module, target) for module, targets in IMPORTS.items() for target in targets]


def layer(module):
    return [*module.split("."), "__init__"][1]


def test_the_layers_are_the_packages():
    assert {layer(module) for module in FILES} == set(LAYERS)


def test_imports_point_down():
    upward = [
        f"{module} imports {target}"
        for module, target in EDGES
        if target in FILES and LAYERS.index(layer(target)) < LAYERS.index(layer(module))
    ]
    assert upward == []


def test_no_modules_import_each_other():
    try:
        order = list(TopologicalSorter(IMPORTS).static_order())
    except CycleError as error:
        pytest.fail(f"an import cycle: {' <- '.join(error.args[1])}")
    assert order.index("proofcheck.terms.term") < order.index("proofcheck.cli")


@pytest.mark.parametrize(("library", "home"), HOMES.items())
def test_a_library_is_imported_by_one_package(library, home):
    users = {module for module, target in EDGES if target.split(".")[0] == library}
    assert [module for module in sorted(users) if layer(module) != home] == []


def test_every_folder_of_modules_is_a_package():
    folders = {path.parent for path in FILES.values()}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []
