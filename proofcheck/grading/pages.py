"""The page for each student, and the summary of the class. All text passes through `_text`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.grading.feedback import faults, score_of
from proofcheck.grading.sheets import number
from proofcheck.report.html.markup import text
from proofcheck.report.style import Style
from proofcheck.results.grades import Grade, Mistake, ProblemGrade, Standing

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0 }
th, td { text-align: left; vertical-align: top; padding: .2em .8em; border-bottom: 1px solid #ddd }
pre { background: #f5f5f5; padding: 1em; overflow-x: auto }
.proved { color: #176b2c } .refuted, .error { color: #b3261e } .unjustified { color: #8a5a00 }
</style>"""
_MOST_NAMES = 12  # shown for one mistake


def _text(lines: str) -> str:
    return "\n".join(map(text, lines.split("\n")))


def _page(title: str, body: Iterable[str]) -> str:
    heading = [f"<title>{_text(title)}</title>", f"<h1>{_text(title)}</h1>"]
    return "\n".join([_HEAD, *heading, *body, "</html>\n"])


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Its cells are markup."""
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(f"\n<tr>{''.join(f'<td>{x}</td>' for x in row)}</tr>" for row in rows)
    return f"<table>\n<tr>{head}</tr>{body}\n</table>"


def feedback_page(grade: Grade) -> str:
    body = [f"<p>This could not be graded: {_text(grade.trouble)}.</p>"] * bool(grade.trouble)
    for problem in grade.problems:
        body += _section(grade, problem)
    if grade.notes:
        body += ["<h2>Other lines</h2>", f"<pre>{_text(faults(grade, grade.notes, Style()))}</pre>"]
    return _page(f"{grade.student.name}: {score_of(grade)}", body)


def _section(grade: Grade, problem: ProblemGrade) -> Iterator[str]:
    yield f"<h2>{_text(problem.name)}: {score_of(problem)}</h2>"
    yield f"<p><b>{problem.standing.value.capitalize()}</b>: {_text(problem.message)}.</p>"
    counted = {(mistake.line, mistake.text): mistake.kind for mistake in problem.mistakes}
    rows = [
        [
            f"cell {step.cell[0]}, line {step.cell[1]}" if step.cell else str(step.line),
            f'<span class="{step.verdict.value}">{step.verdict.value}</span>',
            f"<code>{_text(step.text)}</code>",
            _text(", ".join(step.finding.rules)),
            _text(counted.get((step.line, step.text), "")),
        ]
        for step in problem.steps
    ]
    if rows:
        yield _table(["line", "verdict", "step", "rule", "mistake"], rows)
    if details := faults(grade, problem.steps, Style()):
        yield f"<pre>{_text(details)}</pre>"


@dataclass
class _Group:
    problem: str
    example: Mistake
    count: int = 0
    names: list[str] = field(default_factory=list)


class Summary:
    """Gathers a class's grades one at a time."""

    def __init__(self) -> None:
        self._students = 0
        self._standings: dict[str, Counter[Standing]] = defaultdict(Counter)
        self._scores: dict[str, float] = defaultdict(float)  # of those not awaiting review
        self._groups: dict[tuple[str, str], _Group] = {}

    def add(self, grade: Grade) -> None:
        self._students += 1
        for problem in grade.problems:
            self._standings[problem.name][problem.standing] += 1
            self._scores[problem.name] += problem.score
            for key, mistake in {mistake.key: mistake for mistake in problem.mistakes}.items():
                group = self._groups.setdefault((problem.name, key), _Group(problem.name, mistake))
                group.count += 1
                group.names += [grade.student.name] * (group.count <= _MOST_NAMES)

    def page(self) -> str:
        problems = []
        for name, counts in self._standings.items():
            settled = counts.total() - counts[Standing.REVIEW]
            mean = number(round(self._scores[name] / settled, 2)) if settled else ""
            problems.append([_text(name), mean, *(str(counts[each]) for each in Standing)])
        mistakes = (
            [
                str(group.count),
                _text(group.problem),
                _text(group.example.kind),
                f"<code>{_text(group.example.text)}</code>",
                _text(", ".join(group.names) + ", ..." * (group.count > _MOST_NAMES)),
            ]
            for group in sorted(self._groups.values(), key=lambda group: -group.count)
        )
        body = [
            _table(["problem", "mean score", *(each.value for each in Standing)], problems),
            "<h2>Mistakes, commonest first</h2>",
            _table(["students", "problem", "mistake", "as one of them wrote it", "who"], mistakes),
        ]
        return _page(f"A class of {self._students}", body)
