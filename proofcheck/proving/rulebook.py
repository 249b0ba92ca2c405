"""The rules in force, arranged for the prover."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.proving.algebra.scope import AtomFacts, Rewrite
from proofcheck.proving.problem import Instances, Rule, Tactic
from proofcheck.terms.ops import Op


@dataclass(frozen=True)
class Rulebook:
    """Each rewrite and move comes with the name of its rule."""

    names: frozenset[str]
    facts: Sequence[AtomFacts]
    rewrites: Mapping[Op, Sequence[tuple[str, Rewrite]]]
    moves: Sequence[tuple[str, Instances | Tactic]]


@lru_cache(maxsize=256)
def rulebook(rules: tuple[Rule, ...]) -> Rulebook:
    names = frozenset(rule.name for rule in rules)
    rewrites: dict[Op, list[tuple[str, Rewrite]]] = {}
    for rule in rules:
        for op, rewrite in rule.rewrites:
            rewrites.setdefault(op, []).append((rule.name, rewrite))
    moves = [(r.name, move) for r in rules for move in r.moves if not _is_subsumed(move, names)]
    return Rulebook(names, [about for rule in rules for about in rule.facts], rewrites, moves)


def _is_subsumed(move: Instances | Tactic, names: frozenset[str]) -> bool:
    stronger = move.subsumed_by if isinstance(move, Instances) else ()
    return bool(stronger) and names.issuperset(stronger)
