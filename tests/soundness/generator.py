"""True statements, made by putting random terms into known ones, and some of unknown truth."""

from dataclasses import replace
from fractions import Fraction

from soundness.statements import (
    DEFINED_EVENT,
    VOCABULARY,
    Statement,
    conditions_on_chance,
    is_condition,
)
from soundness.trees import RELATIONS, names_in, number, read, substituted, subtrees

# What may stand for a name, and keep a statement true. The names in these are filled in turn.
_FILLINGS = {
    "a b c t": """a; b; c; r; p; k; n; 0; 1; 2; -1; 1/2; -3/2; a + b; a - c; a*b; -a; a^2; a/b; 1/r
        ; abs(a); sqrt(a); exp(a); log(a); min(a, b); max(a, 0); floor(a); sign(a); ind(a < b); a^k
        ; (a if b > 0 else c); f(a); h(u); E(X); P(A); Var(X); E(X | A)
        ; sum(alpha(x) for x in T)""",
    "r s": "r; s; 1; 2; 1/2; 3; r + s; r*s; 1/r; exp(a); a^2 + 1; n + 1; sqrt(r); r + p; card(T)",
    "p q": "p; q; 0; 1; 1/2; 1/3; 1 - p; p*q; p^2; P(A); 1/(n + 1); r/(1 + r); ind(a > 0)",
    "n m": "n; m; 0; 1; 2; 3; 9; n + 1; 2*n; n + m; abs(k); min(n, m); card(T)",
    "k": "n; -n; k + 1; 2*k; -2; 0; floor(a); n - m",
    "u v": "u; v; tau(u)",
    "X Y Z W": """X; Y; Z; J; L; N; R; a; X + Y; X - Z; X*Y; a*X; -X; X^2; X + a; abs(X); X/Y; 1/X
        ; max(X, Y); min(X, a); exp(X); sqrt(X); log(X); floor(X); sign(X); f(X); h(U); ind(A)
        ; X*ind(A); (X if A else Y); E(X | Y); E(X | U); P(A | Z); Var(X | Z); X - E(X); J*X""",
    "R Q": "R; Q; N; J; X^2; abs(X); max(X, 0); exp(X); R + Q; R*J; E(R | X); Var(X | Y); p",
    "J K": "J; K; 1 - J; J*K; ind(A); rho(U); max(J, K)",
    "L": "J; J + K; 2*J; 2 - L; min(N, 2)",
    "N": "L; J; N + 1; N*J; N^2",
    "U V": "U; V; tau(U); (U if A else V)",
    "A B C": """A; B; C; not A; A and B; A or C; X > a; X <= Y; X >= 0; X != 0; J = 1; L >= 1
        ; U = u; U != V; abs(X) < r; X in closed(a, b); X > E(X); P(A | X) > 1/2; a < b""",
}
FILLINGS = {
    text: [read(filling) for filling in fillings.split(";")]
    for texts, fillings in _FILLINGS.items()
    for text in texts.split()
}
_BODIES = [read(body) for body in ("z^2", "abs(z)", "a*z + b", "ind(z > a)", "1/z", "z - E(X)")]
_NARROWER = [
    read(domain)
    for domain in (
        *("{0, 1}", "{-1, 1}", "{-1, 0, 2}", "range(1, 3)", "Int", "Nat"),
        *("closed(0, 1)", "lopen(-1, 1)", "open(0, inf)", "lopen(-inf, 0)"),
    )
]
_REAL = read("Real")
_NUMBERS = ("a", "b", "X", "Y", "J", "p", "r", "n")
# How often each is drawn. Those whose claims cost more to check are drawn less often.
FAMILIES = {
    "arithmetic": 14,
    "transcendental": 8,
    "logic": 9,
    "sums": 12,
    "calculus": 6,
    "random": 8,
    "events": 11,
    "moments": 10,
    "conditioning": 8,
    "independence": 4,
    "families": 3,
    "laws": 4,
    "information": 3,
    "nesting": 4,
    "values": 2,
}


def varied(random, statement):
    """Still true, if it was."""
    for _ in range(random.choice((0, 1, 1, 1, 1, 2, 2))):
        statement = random.choice((_filled, _filled, _filled, _narrowed, _defined))(
            random, statement
        )
    return _in_context(random, statement) if random.random() < 0.15 else statement


def random_statement(random):
    """A relation between two small terms in the same few names, which is true now and then."""
    text = random.choice(_NUMBERS)
    sides = [term_for(random, text, 2) for _ in "lr"]
    if text.isupper() and random.random() < 0.7:
        given = ("given", *random.choice(([], [], [read("Z")], [read("A")], [read("J = 1")])))
        sides = [("E", given, side) for side in sides]
    statement = Statement((random.choice(RELATIONS), *sides))
    return _narrowed(random, _narrowed(random, statement))


def term_for(random, text, depth=1):
    term = random.choice(FILLINGS[text])
    inner = [each for each in names_in(term) if each in FILLINGS]
    if inner and depth > 1 and random.random() < 0.3:
        chosen = random.choice(inner)
        return substituted(term, {chosen: term_for(random, chosen, depth - 1)})
    return term


def _holes(statement):
    """Not the names that are varied, that have a law or a domain, or that a domain uses."""
    declarations = statement.declarations()
    parts = [part for tree in statement.trees for part in subtrees(tree)]
    kept = {
        *statement.domains,
        *names_in(*(tree for declared in declarations.values() for tree in declared.trees)),
        *names_in(*(part[1] for part in parts if part[0] in ("diff", "dist"))),
    }
    return [text for text in declarations if text not in kept]


def _filled(random, statement):
    holes = [text for text in _holes(statement) if text in FILLINGS]
    if not holes:
        return statement
    text = random.choice(holes)
    term = term_for(random, text, 2)
    # A name that is met again makes a degenerate case, which is telling but slow to give up on.
    if text.isupper() and set(names_in(term)) & set(holes) - {text} and random.random() < 0.6:
        term = term_for(random, text)
    defined = {defined for defined, _, _ in statement.definitions}
    parameters = {each for _, own, _ in statement.definitions for each in own}
    filled = statement.with_terms({text: term})
    is_captured = {text, *names_in(term)} & (defined | parameters)
    if is_captured or not all(map(conditions_on_chance, filled.trees)):
        return statement
    if random.random() < 0.15 and not defined & {"part", "Part", DEFINED_EVENT}:
        part = "Part" if any(each.isupper() for each in names_in(term)) else "part"
        part = DEFINED_EVENT if is_condition(term) else part
        statement = statement.with_terms({text: ("name", part)})
        return replace(statement, definitions=((part, (), term), *statement.definitions))
    return filled


def _narrowed(random, statement):
    texts = [text for text in _holes(statement) if VOCABULARY[text].domain == _REAL]
    if not texts:
        return statement
    narrower = {random.choice(texts): random.choice(_NARROWER)}
    return replace(statement, domains=statement.domains | narrower)


def _defined(random, statement):
    """A fixed function gets a definition."""
    texts = [text for text in _holes(statement) if text in ("f", "g", "xi", "psi")]
    if not texts:
        return _filled(random, statement)
    definition = (random.choice(texts), ("z",), random.choice(_BODIES))
    return replace(statement, definitions=(definition, *statement.definitions))


def _in_context(random, statement):
    """The same operation on both sides, or a hypothesis moved into the claim."""
    op, *sides = statement.claim
    if statement.hypotheses and op != "chain" and random.random() < 0.5:
        *rest, last = statement.hypotheses
        if last[0] in RELATIONS:
            return replace(statement, hypotheses=tuple(rest), claim=("implies", last, (op, *sides)))
    if op not in RELATIONS or sides[0][0].startswith("arg") or names_in(sides[0]) == ["u"]:
        return statement
    factor = number(Fraction(random.choice((1, 3, 5)), random.choice((2, 4))))
    contexts = ["z + a", "r*z", "exp(z)", "z^3", "z/r", "c*z"] + ["f(z)", "abs(z)"] * (op == "eq")
    context = substituted(read(random.choice(contexts)), {"c": factor})
    return replace(statement, claim=(op, *(substituted(context, {"z": side}) for side in sides)))
