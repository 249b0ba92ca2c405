"""Single edits of a statement. They keep it well typed, and usually make it false."""

from dataclasses import replace
from itertools import combinations

from soundness.statements import FIELDS, VOCABULARY, conditions_on_chance, is_condition
from soundness.trees import (
    BINDERS,
    CONDITIONED,
    INTERVALS,
    RELATIONS,
    TRUE,
    joined,
    name,
    names_in,
    places,
    read,
    replaced,
)

_ALIKE = (
    *(("add", "sub"), ("mul", "div"), ("mul", "add"), ("min", "max"), ("floor", "ceil")),
    *(("and", "or"), ("implies", "iff"), ("forall", "exists"), ("sum", "prod"), ("sin", "cos")),
    *(("minimum", "maximum"), ("argmin", "argmax"), ("log", "log2"), ("union", "intersect")),
    *(("Cov", "Corr"), ("E", "Var"), ("Int", "Nat", "Real"), tuple(INTERVALS)),
    *(("Poisson", "Exponential"), ("Beta", "Gamma")),
)
_NEAREST = {"eq": "le ge lt ne", "ne": "lt eq", "le": "lt lt eq ge", "ge": "gt gt eq le"}
_NEAREST |= {"lt": "le le gt ne", "gt": "ge ge lt ne"}
_SIBLINGS = ("a b c t", "r s", "p q", "n m", "u v", "X Y Z", "J K", "U V", "A B C", "f g", "h phi")
_SIBLINGS += (" ".join(FIELDS),)
_WIDER = {
    "r s": ("ropen(0, inf)", "Real"),
    "p q": ("ropen(0, inf)", "closed(-1, 1)", "closed(0, 2)"),
    "n m": ("Int",),
    "k": ("Real",),
    "R Q mu nu": ("Real", "ropen(-1, inf)"),
    "J K rho": ("{0, 1, 2}", "closed(0, 1)", "{-1, 1}"),
    "L": ("{0, 1, 2, 3}", "Nat"),
    "N": ("Int", "ropen(0, inf)"),
}
_UNWRAPPED = ("abs", "neg", "not", "sqrt", "floor", "ceil", "sign", "exp", "log", "fact")
_ORDERED = ("sub", "div", "pow", "implies", "subset", "setminus", "binom", "Beta", "Gamma")
_LABELS = {"u", "v", "w", "U", "V", "O", "tau", "best", "other", "x", "y", *FIELDS}
_ONE = ("num", 1)


def mutant(random, statement):
    """With the kind of the edit."""
    for kind, chance, edited in (
        ("hypothesis", 0.5, _edited_hypotheses),
        ("domain", 0.2, _widened),
        ("definition", 0.25, _edited_definitions),
        ("claim", 1, _edited_claim),
    ):
        if random.random() < chance and (mutants := list(edited(statement))):
            return kind, random.choice(mutants)
    return "none", statement


def _edited_claim(statement):
    if statement.claim[0] != "chain":
        return [replace(statement, claim=claim) for claim in _edits(statement.claim)]
    links, chains = statement.claim[1:], []
    for place, link in enumerate(links):
        for op, left, right in (e for e in _edits(link) if e[0] in RELATIONS and e[0] != "ne"):
            edited = [*links[:place], (op, left, right), *links[place + 1 :]]
            if place:
                edited[place - 1] = (*links[place - 1][:2], left)
            if place + 1 < len(links):
                edited[place + 1] = (links[place + 1][0], right, links[place + 1][2])
            if len({op[0] for op, _, _ in edited} - {"e"}) < 2:  # it points one way
                chains.append(replace(statement, claim=("chain", *edited)))
    return chains


def _edited_hypotheses(statement):
    for place, hypothesis in enumerate(statement.hypotheses):
        before, after = statement.hypotheses[:place], statement.hypotheses[place + 1 :]
        edits = [(edit,) for edit in _edits(hypothesis)]
        weaker = [(), *_weakenings(hypothesis)] if hypothesis[0] != "dist" else []
        for own in edits + weaker * max(1, len(edits) // 2):
            yield replace(statement, hypotheses=(*before, *own, *after))


def _weakenings(hypothesis):
    match hypothesis:
        case ("independent", given, _, _, _):
            yield tuple(("independent", given, *two) for two in combinations(hypothesis[2:], 2))
        case ("independent", given, left, ("pair", *parts)):
            yield tuple(("independent", given, left, part) for part in parts)
        case ("independent", given, left, right) if _is_number(left) and _is_number(right):
            yield (("eq", ("Cov", given, left, right), ("num", 0)),)
            yield (("eq", ("E", (*given, right), left), ("E", given, left)),)
        case ("iid", family):
            yield (("independent", ("given",), family),)
        case ("lt" | "le" | "gt" | "ge" | "eq" as op, left, right) if _is_number(left):
            if any(text.isupper() for text in names_in(left)):
                yield ((op, ("E", ("given",), left), ("E", ("given",), right)),)


def _is_number(tree):
    heads = names_in(tree[3] if tree[0] == "ite" else tree)[:1]
    is_label = tree[0] in ("name", "app", "ite") and not {*_LABELS, "D", "F", "M"}.isdisjoint(heads)
    return not (is_label or is_condition(tree) or tree[0] in ("pair", "argmin", "argmax"))


def _widened(statement):
    for text in statement.declarations():
        domains = [own for texts, own in _WIDER.items() if text in texts.split()]
        if text in statement.domains:
            domains = [("Real", "ropen(0, inf)")]
        for domain in (domain for own in domains for domain in own):
            yield replace(statement, domains=statement.domains | {text: read(domain)})


def _edited_definitions(statement):
    for place, (*head, body) in enumerate(statement.definitions):
        before, after = statement.definitions[:place], statement.definitions[place + 1 :]
        for edit in _edits(body):
            yield replace(statement, definitions=(*before, (*head, edit), *after))


def _edits(tree):
    parts = dict(places(tree))
    used = set(names_in(tree))
    for path, part in parts.items():
        parent = parts[path[:-1]] if path else ("",)
        is_bound = parent[0] in (*BINDERS, "diff") and path[-1] == 1
        is_syntax = (parent[0], path[-1:]) in (("limit", (3,)), ("dist", (1,)))
        if not is_bound and not is_syntax and (parent[0], part[0]) != ("sum", "Nat"):
            edited = (replaced(tree, path, edit) for edit in _local_edits(part, used))
            yield from filter(conditions_on_chance, edited)


def _local_edits(part, used):
    op, *args = part
    for group in (group for group in _ALIKE if op in group):
        yield from ((other, *args) for other in group if other != op)
    if op in RELATIONS and all(map(_is_number, args)):
        yield from ((other, *args) for other in _NEAREST[op].split() * 2)
    elif op in ("eq", "ne"):
        yield ("ne" if op == "eq" else "eq", *args)
    if op in _ORDERED:
        yield (op, *args[::-1])
    if op in _UNWRAPPED:
        yield from args * 2
    if op in ("add", "sub", "mul", "div", "min", "max", "and", "or", "pow"):
        yield from args[: 1 if op == "pow" else 2]
    if op in CONDITIONED:
        yield from _other_conditions(part)
    match part:
        case ("num", value):
            yield from (("num", value + 1), ("num", value - 1) if value else ("neg", _ONE))
        case ("name", text):
            siblings = [own.split() for own in _SIBLINGS if text in own.split()]
            others = [other for own in siblings for other in own if other != text]
            yield from map(name, [other for other in others if other in used] or others[:1])
            if text in ("n", "m", "i", "j"):
                yield from (("add", part, _ONE), ("sub", part, _ONE))
        case ("E", given, ("mul" | "div" | "min" | "max" as inner, left, right)):
            yield (inner, ("E", given, left), ("E", given, right))
        case ("E", given, ("pow", base, ("num", _) as exponent)):
            yield ("pow", ("E", given, base), exponent)
        case ("E", given, (inner, argument)) if inner in _UNWRAPPED:
            yield (inner, ("E", given, argument))
        case ("P", ("given", event), own) if is_condition(event):
            yield from (
                ("P", ("given", own), event),
                ("P", ("given",), joined("and", [own, event])),
            )
        case (_, variable, domain, kept, body) if op in BINDERS[:6] and kept != TRUE:
            yield (op, variable, domain, TRUE, body)


def _other_conditions(part):
    op, (_, *given), *args = part
    for place, item in enumerate(given):
        yield (op, ("given", *given[:place], *given[place + 1 :]), *args)
        if is_condition(item):
            yield (op, ("given", *given[:place], ("not", item), *given[place + 1 :]), *args)
        elif _is_number(item):
            yield (op, ("given", *given[:place], ("abs", item), *given[place + 1 :]), *args)
    is_family = args[0][0] == "name" and args[0][1] in VOCABULARY and len(args) == 1
    if not (op == "independent" and is_family):
        yield (
            op,
            ("given", *given, name("K" if op in ("H", "I") else "C" if given else "W")),
            *args,
        )
