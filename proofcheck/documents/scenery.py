"""Which case of a worked example is in hand, and what has been worked out so far."""

from collections.abc import Sequence

from proofcheck.documents.notation.relations import Relation
from proofcheck.documents.prose.scenes import is_conclusion, opens_a_scene
from proofcheck.documents.prose.sentences import Sentence
from proofcheck.documents.reasoning.changes import Scene
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Term


class Scenery:
    def __init__(self) -> None:
        self.place = self._start = 0
        self._is_conclusion = False
        self._equated: dict[Term, int] = {}
        self._evaluated: dict[Term, int] = {}

    def scene(self) -> Scene:
        return Scene(self._start, self._equated, self._evaluated, self._is_conclusion)

    def enter_sentence(self, sentences: Sequence[Sentence], place: int) -> None:
        self.place = place
        # A sentence of words alone may have changed anything.
        self._is_conclusion = is_conclusion(sentences[place]) and bool(
            sentences[place - 1].mentions
        )
        if opens_a_scene(sentences[place]):
            self.turn()

    def turn(self) -> None:
        self._start = self.place

    def note(self, relations: Sequence[Relation]) -> None:
        """The equations of one clause."""
        terms = [r.term for r in relations if r.term and r.term.op is Op.EQ]
        worked = {term.args[0]: self.place for term in terms if term.args[0].symbols}
        self._equated.update(worked)
        if terms and not terms[-1].args[1].symbols:
            self._evaluated.update(worked)
