"""The buttons that insert a step."""

from html import escape

from proofcheck.explore.next_steps import Insertion, Offer
from proofcheck.explore.views.pieces import formula, note
from proofcheck.report.html.markup import text
from proofcheck.report.html.typesetting import typeset
from proofcheck.terms.build import make
from proofcheck.terms.latex import latex_sides
from proofcheck.terms.term import Term


def offer_html(offer: Offer) -> str:
    lead = "Go on from" if offer.continues_chain else "Start a step from"
    items = "".join(f"<li>{_button(offer.term, each)}</li>" for each in offer.insertions)
    found = f"<ul>{items}</ul>" if items else note("No rule was found that applies to it.")
    return f'<section class="offer"><h3>{lead} {formula(offer.term)}</h3>{found}</section>'


def _button(term: Term, insertion: Insertion) -> str:
    move = insertion.move
    _, sign, right = latex_sides(make(move.relation, term, move.term))
    return (
        f'<button type="button" data-insert="{escape(insertion.text)}" '
        f'data-after="{insertion.after_line}" aria-label="Insert {text(move.text)}">'
        f'<span class="move">{typeset(f"{sign} {right}")}</span>'
        f'<span class="reasons">by {text(", ".join(move.reasons))}</span></button>'
    )
