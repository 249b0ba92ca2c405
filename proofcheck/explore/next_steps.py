"""The steps that could follow from each side of a step, and where in the text each would go."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from proofcheck.checking.tasks import Claim
from proofcheck.deriving.moves import Move, moves
from proofcheck.deriving.writing import as_side
from proofcheck.explore.instances.setting import has_sides
from proofcheck.explore.outlines import Outline
from proofcheck.language.lines import Source, split_statements
from proofcheck.language.statements import Have
from proofcheck.terms.term import Term

_CONTINUATION = " " * 4
_INDENT = " " * 2


@dataclass(frozen=True)
class Insertion:
    move: Move
    after_line: int
    text: str


@dataclass(frozen=True)
class Offer:
    term: Term
    continues_chain: bool
    insertions: tuple[Insertion, ...]


def offers(outline: Outline, task: Claim) -> Iterator[Offer]:
    """A chain goes on from its last side. Any other side starts a new step."""
    have, claim = outline.statement_of(task), task.link.claim
    if have is None or not has_sides(claim):
        return
    source = Source(outline.script.source)
    line = source.lines[have.span.line - 1]
    indent = line[: len(line) - len(line.lstrip())]
    context = outline.chain_of(task)[0].context
    after = have.span.end_line
    if task.proof:
        after, indent = task.proof.span.line - 1, indent + _INDENT
    sides = claim.args[:2] if task.kind == "theorem" else claim.args[1::-1]
    for side in (side for side in dict.fromkeys(sides) if side.symbols):
        continues = side is claim.args[1] and _can_go_on(have, task)
        start = _CONTINUATION if continues else f"have {as_side(side)} "
        found = moves(side, context, outline.scopes.get(have.span.line))
        # A move back to the line before would only undo the step.
        forward = (move for move in found if not (continues and move.term is claim.args[0]))
        place = after if continues else _past_hences(source, after)
        insertions = (Insertion(move, place, f"{indent}{start}{move.text}") for move in forward)
        yield Offer(side, continues, tuple(insertions))


def _past_hences(source: Source, line: int) -> int:
    """A new step just before a `hence` would take the place of the one that it cites."""
    later = (each for each in split_statements(source) if each.span.line > line)
    hences = takewhile(lambda each: each.keyword.text == "hence", later)
    return max([line, *(each.span.end_line for each in hences)])


def _can_go_on(have: Have, task: Claim) -> bool:
    """A longer chain would change what a theorem, or a label that others cite, stands for."""
    return task.kind == "have" and task.link is have.links[-1] and have.label is None
