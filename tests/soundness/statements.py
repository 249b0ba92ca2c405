"""A claim with all that it rests on, and the names that claims are made of."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from soundness.trees import CONDITIONS, names_in, read, substituted, subtrees


class Declaration(NamedTuple):
    kind: str  # the keyword
    domain: tuple | None = None
    arguments: tuple = ()  # their domains, for a function or a family

    @property
    def is_random(self):
        return self.kind in ("random", "event", "field")

    @property
    def trees(self):
        return (*self.arguments, *filter(None, [self.domain]))


def _declared(kind, names, domain=None, *arguments):
    declaration = Declaration(kind, domain and read(domain), tuple(map(read, arguments)))
    return dict.fromkeys(names.split(), declaration)


# A name comes after those that its domain may use. i, j, x, y and z are kept for binders.
VOCABULARY = {
    **_declared("set", "S"),
    **_declared("finite set", "T"),
    **_declared("fix", "n m", "Nat"),
    **_declared("fix", "k", "Int"),
    **_declared("fix", "a b c t", "Real"),
    **_declared("fix", "r s", "open(0, inf)"),
    **_declared("fix", "p q", "closed(0, 1)"),
    **_declared("fix", "u v", "S"),
    **_declared("fix", "w", "T"),
    **_declared("fix", "f g", "Real", "Real"),
    **_declared("fix", "h phi", "Real", "S"),
    **_declared("fix", "rho", "{0, 1}", "S"),
    **_declared("fix", "tau", "S", "S"),
    **_declared("fix", "alpha theta", "Real", "T"),
    **_declared("fix", "mu nu", "ropen(0, inf)", "T"),
    **_declared("fix", "kappa", "Real", "T", "T"),
    **_declared("fix", "xi psi", "Real", "Int"),
    **_declared("random", "U V", "S"),
    **_declared("random", "O", "T"),
    **_declared("random", "X Y Z W", "Real"),
    **_declared("random", "R Q", "ropen(0, inf)"),
    **_declared("random", "J K", "{0, 1}"),
    **_declared("random", "L", "{0, 1, 2}"),
    **_declared("random", "N", "Nat"),
    **_declared("random", "F", "Real", "range(1, n)"),
    **_declared("random", "D", "{0, 1}", "range(1, 9)"),  # too long to be written out
    **_declared("random", "M", "Real", "Nat"),
    **_declared("field", "Past Now"),
    **_declared("event", "A B C"),
    **_declared("event", "G", None, "range(1, n)"),
}
DEFINED_EVENT = "Occurs"
FIELDS = ("Past", "Now")  # each is a variable whose values mean nothing
_EVENTS = {DEFINED_EVENT, *(text for text, own in VOCABULARY.items() if own.kind == "event")}


@dataclass(frozen=True)
class Statement:
    claim: tuple
    hypotheses: tuple = ()
    definitions: tuple = ()  # (name, parameters, body), each after those that it uses
    domains: dict = field(default_factory=dict)  # where they differ from the vocabulary's
    reasons: tuple = ()
    suppositions: tuple = ()
    presupposed: tuple | None = None  # the terms taken to be defined, if not the claim itself

    @property
    def trees(self):
        bodies = (body for _, _, body in self.definitions)
        return (self.claim, *self.hypotheses, *self.suppositions, *bodies)

    def declarations(self, *others):
        """Of its own names, and those of the other trees."""
        used = set(names_in(*self.trees, *(self.presupposed or ()), *others))
        used -= {defined for defined, _, _ in self.definitions}
        found = {}
        for text, usual in reversed(VOCABULARY.items()):
            if text in used:
                found[text] = usual._replace(domain=self.domains.get(text, usual.domain))
                used.update(names_in(*found[text].trees))
        return dict(reversed(found.items()))

    def changed(self, change):
        return replace(
            self,
            claim=change(self.claim),
            hypotheses=tuple(map(change, self.hypotheses)),
            definitions=tuple((*head, change(body)) for *head, body in self.definitions),
        )

    def with_terms(self, terms):
        return self.changed(lambda tree: substituted(tree, terms))


def is_condition(tree):
    if tree[0] == "app":
        tree = tree[1]
    if tree[0] == "name":
        return tree[1] in _EVENTS
    return tree[0] in CONDITIONS


def compares_fields(tree):
    return tree[0] == "subset" and tree[1][-1] in FIELDS


def conditions_on_chance(tree):
    """Nothing fixed stands after a bar."""
    given = (item for part in subtrees(tree) if part[0] == "given" for item in part[1:])
    return all(any(text[0].isupper() for text in names_in(item)) for item in given)


def statement(line):
    """Read `name: domain; f(x) := body; hypothesis; claim by reasons`. All but the claim may go."""
    line, _, reasons = line.partition(" by ")
    *context, claim = line.split(";")
    hypotheses, definitions, domains = [], [], {}
    for part in context:
        if ":=" in part:
            head, body = map(read, part.split(":="))
            defined, *parameters = names_in(head)
            definitions.append((defined, tuple(parameters), body))
        elif ":" in part:
            texts, domain = part.split(":")
            domains |= dict.fromkeys(texts.split(), read(domain))
        else:
            hypotheses.append(read(part))
    cited = tuple(reasons.replace(",", " ").split())
    return Statement(read(claim), tuple(hypotheses), tuple(definitions), domains, cited)


@cache
def truths():
    """The true statements of each family."""
    files = sorted(Path(__file__).with_name("truths").glob("*.txt"))
    return {
        path.stem: [statement(line) for line in path.read_text("utf-8").splitlines() if line]
        for path in files
    }
