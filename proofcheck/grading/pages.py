"""The page for each student, and the summary of the class, from the parts of the HTML report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.grading.feedback import AWAITING, score_of
from proofcheck.grading.sheets import number
from proofcheck.report.html.chains import Row, step_html
from proofcheck.report.html.frame import framed
from proofcheck.report.html.markup import code, prose, text
from proofcheck.report.html.premises import label
from proofcheck.results.grades import Grade, Mistake, Standing
from proofcheck.results.steps import Step

_MOST_NAMES = 12  # shown for one mistake


def feedback_page(grade: Grade) -> str:
    body = []
    for place, problem in enumerate(grade.problems, start=1):
        standing, message = problem.standing.value, problem.message
        stop = "" if message.endswith((".", "?", "!")) else "."
        awaiting = f" {AWAITING}" * problem.needs_review
        body += [
            f"<h2>{text(problem.name)}: {score_of(problem)}</h2>",
            f'<p><b class="mark-{standing}">{standing.capitalize()}</b>: '
            f"{prose(message)}{stop}{awaiting}</p>",
            *_listing(problem.steps, problem.mistakes, f"p{place}-"),
        ]
    if grade.notes:
        body += ["<h2>Other lines</h2>", *_listing(grade.notes, (), "")]
    return _page(f"{grade.student.name}: {score_of(grade)}", body)


def _listing(steps: Sequence[Step], mistakes: Sequence[Mistake], prefix: str) -> Iterator[str]:
    """Each step with the rules that gave it, and with its kind of mistake if it counts as one."""
    kinds = {(mistake.line, mistake.text): mistake.kind for mistake in mistakes}
    yield '<div class="listing">'
    for step in steps:
        remarks = [step.cell and f"cell {step.cell[0]}", kinds.get((step.line, step.text))]
        lead = "".join(label(remark) for remark in remarks if remark)
        yield step_html(Row(step, step.finding.rules, lead), prefix)
    yield "</div>"


def _page(title: str, body: Iterable[str]) -> str:
    return framed(
        title, "\n".join([f'<main class="marks"><h1>{text(title)}</h1>', *body, "</main>"])
    )


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Its cells are markup."""
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(f"\n<tr>{''.join(f'<td>{x}</td>' for x in row)}</tr>" for row in rows)
    return f'<div class="sheet"><table>\n<tr>{head}</tr>{body}\n</table></div>'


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
            problems.append([text(name), mean, *(str(counts[each]) for each in Standing)])
        mistakes = (
            [
                str(group.count),
                text(group.problem),
                text(group.example.kind),
                code(group.example.text),
                text(", ".join(group.names) + ", ..." * (group.count > _MOST_NAMES)),
            ]
            for group in sorted(self._groups.values(), key=lambda group: -group.count)
        )
        body = [
            _table(["problem", "mean score", *(each.value for each in Standing)], problems),
            "<h2>Mistakes, commonest first</h2>",
            _table(["students", "problem", "mistake", "as one of them wrote it", "who"], mistakes),
        ]
        return _page(f"A class of {self._students}", body)
