"""The panel that says why a step has its verdict."""

from collections.abc import Iterator, Sequence

from proofcheck.explore.views.pieces import formula, note
from proofcheck.explore.why import Trial
from proofcheck.proving.catalogue import CITABLE
from proofcheck.report.html.evidence import counterexample_html, evidence_html, facts_html
from proofcheck.report.html.markup import badge, code, prose, text
from proofcheck.report.html.premises import label
from proofcheck.report.html.typesetting import typeset
from proofcheck.results.steps import Step
from proofcheck.results.verdict import Verdict
from proofcheck.terms.build import INT
from proofcheck.terms.printing import show

_METHODS = {
    "reasons": "It follows from the reasons that it cites.",
    "general": "It was proved for every model, by any rule that the checker has.",
    "proof": "Its written proof gives it.",
    "steps": "The theorem follows from the steps of the proof by logic and arithmetic.",
    "instantiation": "The solver checked it in finite models.",
    "search": "A search found a counterexample, which was then evaluated exactly.",
}
_LOAD = '<p><button type="button" data-load="counterexample">Load this counterexample</button></p>'


def verdict_html(step: Step, cited: Sequence[str]) -> str:
    finding = step.finding
    method = text(_METHODS.get(finding.method or "", ""))
    return (
        f'<div class="{step.verdict.value}{" flagged" * step.verdict.flagged}">'
        f'<p class="claimed">{typeset(step.formula.latex) if step.formula else ""}</p>'
        f'<p class="verdict">{badge(step.verdict)} {method}</p>'
        f"{facts_html(_facts(step, cited))}{evidence_html(step)}"
        f"{_LOAD if finding.counterexample else ''}</div>"
    )


def _facts(step: Step, cited: Sequence[str]) -> Iterator[tuple[str, str]]:
    if others := [name for name in cited if name not in step.finding.rules]:
        yield "cites", ", ".join(map(code, others))
    for name in step.finding.rules:
        yield "rule", f"<b>{text(name)}</b>: {text(CITABLE[name].statement)}"
    if lines := step.finding.steps:
        yield "rests on", f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"


def trials_html(trials: Sequence[Trial]) -> str:
    if not trials:
        return note("It rests on no hypothesis, beyond what its names were declared to be.")
    spare = sum(trial.is_needed is False for trial in trials)
    caution = "Each was dropped alone: the step may still fail without two of them at once."
    items = "".join(map(_trial, sorted(trials, key=lambda trial: not trial.is_needed)))
    return f'<h3>Which hypotheses it needs</h3><ul class="trials">{items}</ul>' + note(
        caution if spare > 1 else ""
    )


def _without(trial: Trial) -> str:
    if trial.widened_to:
        return f"with any {'integer' if trial.widened_to is INT else 'number'} there"
    return f"with only `{show(trial.remains)}` in its place" if trial.remains else "without it"


def _trial(trial: Trial) -> str:
    finding, evidence = trial.finding, ""
    without = _without(trial)
    if finding is None:
        kind, standing, words = "pending", "checking", ""
    elif trial.is_needed and finding.counterexample:
        kind, standing, words = "needed", "needed", f"{without}, {finding.message}"
        evidence = counterexample_html(finding.counterexample, finding.message)
    elif trial.is_needed is False and trial.provisos:
        kind, standing = "undecided", "becomes a proviso"
        words = f"{without}, the step is proved provided {'; '.join(trial.provisos)}"
    elif trial.is_needed is False:
        kind, standing, words = "spare", "not needed", f"the step is proved {without}"
    else:
        kind, standing = "undecided", "not known"
        words = f"{without}, the step was neither proved nor refuted"
        if finding.verdict is Verdict.VERIFIED:
            words = f"{without}, the step holds for sizes up to {finding.bound}, but is not proved"
    return (
        f'<li class="{kind}"><p class="hypothesis"><span class="need">{standing}</span> '
        f"{label(trial.label)}{formula(trial.hypothesis)}</p>"
        f'<div class="evidence"><p>{prose(words[:1].upper() + words[1:])}</p>{evidence}</div></li>'
    )
