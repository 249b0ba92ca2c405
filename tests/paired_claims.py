"""Asking the prover alone, so that no search for a counterexample can hide a false proof."""

from expressions import read_expression

from proofcheck.language.reader import read_text
from proofcheck.language.statements import Assume, Invalid
from proofcheck.proving.catalogue import EVERY_RULE
from proofcheck.proving.problem import Cost
from proofcheck.proving.prover import prove
from proofcheck.terms.build import make
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.unfold import unfold


def is_proved(context, claim, cost=Cost.LOW, rules=EVERY_RULE):
    body = read_text(context).body
    goal = read_expression(claim, context)
    assert not any(isinstance(part, Invalid) for part in (*body, goal))
    stated = [unfold(h) for line in body if isinstance(line, Assume) for h in line.hypotheses]
    stated += [unfold(law) for line in body for law in getattr(line, "laws", ())]
    defined = [make(Op.DEFINED, term) for term in (*stated, unfold(goal))]
    return prove(Obligation((*stated, *defined), unfold(goal)), rules, cost).proved


def check_pair(context, template, cost=Cost.LOW):
    """In `... <<right // wrong>> ...`, the first reading is proved and the second is not."""
    before, rest = template.split("<<")
    options, after = rest.split(">>")
    right, wrong = options.split(" // ")
    assert is_proved(context, before + right + after, Cost.HIGH)
    assert not is_proved(context, before + wrong + after, cost)
