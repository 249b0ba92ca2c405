"""Obligations written as proof text: declarations, hypotheses, and one `have` at the end."""

from proofcheck.language.reader import read_text
from proofcheck.language.statements import Assume, Declare, Have, Invalid
from proofcheck.models.model import Model
from proofcheck.terms.obligation import Obligation
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term
from proofcheck.terms.unfold import unfold


def obligation(text):
    """Semicolons that are followed by two spaces separate lines. The first link is the claim."""
    hypotheses = []
    for statement in read_text(text.replace(";  ", "\n")).body:
        assert not isinstance(statement, Invalid), statement.message
        if isinstance(statement, Declare):
            hypotheses += statement.laws
        elif isinstance(statement, Assume):
            hypotheses += statement.hypotheses
        elif isinstance(statement, Have):
            presupposed = Term(Op.DEFINED, (unfold(statement.conclusion),))
            claim = unfold(statement.links[0].claim)
            return Obligation((*map(unfold, hypotheses), presupposed), claim)
    raise AssertionError("there is no claim")


def model_of(question, weights=(1,), **values):
    """A variable's value is its column; a function's is its table and then its default."""
    model = Model(weights=tuple(weights))
    for symbol in question.symbols:
        value = values[symbol.data.text]
        if symbol.random:
            members = value if isinstance(value, dict) else {(): value}
            model.columns |= {(symbol, index): column for index, column in members.items()}
        elif len(symbol.args) > 1:
            table, model.values[symbol] = value
            model.entries |= {(symbol, (point,)): entry for point, entry in table.items()}
        else:
            model.values[symbol] = value
    return model
