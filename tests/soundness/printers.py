"""Trees in the proof language, in plain spelling or in LaTeX."""

from soundness.statements import is_condition
from soundness.trees import CONDITIONED, FOLDS, INTERVALS, LAWS, QUANTIFIERS, TRUE

_LOOSEST, _RELATION, _SUM, _PRODUCT, _POWER, _ATOM = 0, 5, 6, 7, 8, 9
# How tightly it binds, and how tightly its left and right sides must.
_BINDING = {
    "iff": (1, 2, 2),
    "implies": (2, 3, 2),
    "or": (3, 3, 4),
    "and": (4, 4, 5),
    **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge", "in", "subset"), (_RELATION, _SUM, _SUM)),
    **dict.fromkeys(("union", "intersect", "setminus"), (_SUM, _ATOM, _ATOM)),
    **dict.fromkeys(("add", "sub"), (_SUM, _SUM, _PRODUCT)),
    "mul": (_PRODUCT, _PRODUCT, _POWER),
}
_GREEK = ("alpha", "theta", "mu", "nu", "kappa", "xi", "psi", "phi", "rho", "tau", "eta")


class Plain:
    signs = {  # noqa: RUF012
        "eq": "=",
        "ne": "!=",
        "lt": "<",
        "le": "<=",
        "gt": ">",
        "ge": ">=",
        "add": "+",
        "sub": "-",
        "mul": "*",
        "minimum": "min",
        "maximum": "max",
    }
    forms = {  # noqa: RUF012
        "ind": "1{{{}}}",
        "list": "{{{}}}",
        "pair": "({})",
        "pick": "{}",
        "E": "E[{}]",
        "Choice": "Uniform({})",
    }
    bar = "|"
    SIDE = _SUM  # how tightly the side of a relation must bind

    def __init__(self, renamed=None):
        self._renamed = renamed or {}

    def __call__(self, tree, at_least=_LOOSEST):
        text, binding = self.spelt(tree)
        return text if binding >= at_least else f"({text})"

    def name(self, text):
        return self._renamed.get(text, text)

    def sign(self, op):
        return self.signs.get(op, op)

    def listed(self, trees, between=", "):
        return between.join(self(tree, 1) for tree in trees)

    def form(self, op, inside):
        return self.forms.get(op, self.sign(op) + "({})").format(inside), _ATOM

    def spelt(self, tree):
        op, *args = tree
        match op:
            case "num":
                return str(args[0]), _ATOM
            case "name":
                return self.name(args[0]), _ATOM
            case _ if not args:
                return self.sign(op), _ATOM
            case _ if op in _BINDING:
                own, left, right = _BINDING[op]
                return f"{self(args[0], left)} {self.sign(op)} {self(args[1], right)}", own
            case "div":
                return f"{self(args[0], _PRODUCT)}/{self(args[1], _POWER)}", _SUM
            case "pow":
                return f"{self(args[0], _ATOM)}^{self(args[1], _ATOM)}", _POWER
            case "neg":
                return f"-{self(args[0], _POWER)}", _SUM
            case "not":
                return f"{self.sign(op)} {self(args[0], _ATOM)}", 4
            case "fact":
                return f"{self(args[0], _ATOM)}!", _SUM
            case "ite":
                test, then, otherwise = args
                return f"{self(then, _SUM)} if {self(test, 1)} else {self(otherwise, _SUM)}", 0
            case "app":
                return f"{self(args[0])}({self.listed(args[1:])})", _ATOM
            case "dist":
                return f"{self(args[0], _SUM)} {self.signs.get(op, '~')} {self(args[1])}", _RELATION
            case "range":
                return self.form("list", f"{self(args[0])}..{self(args[1])}")
            case _ if op in INTERVALS:
                return self.listed(args).join(INTERVALS[op]), _ATOM
            case _ if op in CONDITIONED:
                inside = self.listed(args[1:], "; " if op == "I" else ", ")
                given = f" {self.bar} {self.listed(args[0][1:])}" if args[0][1:] else ""
                return self.form(op, inside + given)
            case _ if op in QUANTIFIERS:
                variable, domain, _, body = map(self, args)
                return f"{self.sign(op)} {variable} {self.sign('in')} {domain}: {body}", _LOOSEST
            case "setof":
                variable, domain, _, body = map(self, args)
                return self.form("list", f"{variable} {self.sign('in')} {domain} : {body}")
            case _ if op in FOLDS:
                kept = "" if args[2] == TRUE else f" if {self(args[2], 1)}"
                loop = f"for {self(args[0])} in {self(args[1])}{kept}"
                return f"{Plain.signs.get(op, op)}({self(args[3], 1)} {loop})", _ATOM
            case "integral":
                return self.form(op, self.listed([args[3], *args[:3]]))
            case "diff":
                return self.form(op, self.listed(args[::-1]))
            case "limit":
                return self.form(op, f"{self(args[3], 1)}, {self(args[0])}, {self.point(tree)}")
        return self.form(op, self.listed(args))

    def point(self, limit):
        _, _, point, side, _ = limit
        if side == ("num", 0):
            return self(point)
        return f"{self(point, _ATOM)}^{'-' if side[0] == 'neg' else '+'}"


class Latex(Plain):
    signs = {  # noqa: RUF012
        **Plain.signs,
        **{op: f"\\{op}" for op in ("ne", "le", "ge", "in", "iff", "implies", "setminus", "pi")},
        **{op: f"\\{op}" for op in ("forall", "exists", "exp", "sin", "cos", "tan", "arctan")},
        **{op: f"\\{op}" for op in ("min", "max", "Phi", "sum", "prod")},
        **{op: rf"\mathrm{{{op}}}" for op in LAWS},
        **{op: rf"\operatorname{{{op}}}" for op in ("Var", "Cov", "Corr")},
        "and": r"\land",
        "or": r"\lor",
        "not": r"\neg",
        "mul": r"\cdot",
        "dist": r"\sim",
        "union": r"\cup",
        "intersect": r"\cap",
        "subset": r"\subseteq",
        "inf": r"\infty",
        "Real": r"\mathbb{R}",
        "Int": r"\mathbb{Z}",
        "Nat": r"\mathbb{N}",
        "P": r"\Pr",
        "log": r"\ln",
        "log2": r"\log_2",
        "gamma": r"\Gamma",
        "Normal": r"\mathcal{N}",
        "minimum": r"\min",
        "maximum": r"\max",
        "argmin": r"\arg\min",
        "argmax": r"\arg\max",
    }
    forms = {  # noqa: RUF012
        **Plain.forms,
        "ind": r"\mathbf{{1}}\{{{}\}}",
        "list": r"\{{{}\}}",
        "E": r"\mathbb{{E}}\left[{}\right]",
        "abs": r"\lvert {} \rvert",
        "sqrt": r"\sqrt{{{}}}",
        "P": r"\mathbb{{P}}({})",
        "floor": r"\lfloor {} \rfloor",
        "ceil": r"\lceil {} \rceil",
    }
    bar = r"\mid"

    def name(self, text):
        return f"\\{text}" if text in _GREEK else text

    def form(self, op, inside):
        if op in self.forms:
            return super().form(op, inside)
        return f"{self.sign(op)}({inside})", _POWER

    def spelt(self, tree):
        match tree:
            case ("div" | "binom" as op, top, bottom):
                command = r"\frac" if op == "div" else r"\binom"
                return f"{command}{{{self(top)}}}{{{self(bottom)}}}", _POWER
            case ("pow", base, exponent):
                return f"{self(base, _ATOM)}^{{{self(exponent)}}}", _POWER
            case ("mul", ("num", _) as left, ("name" | "E" | "add" | "sub", *_) as right):
                return f"{self(left)} {self(right, _POWER)}", _PRODUCT
            case ("app", ("name", "D" | "F" | "M" | "G" | "xi" | "psi") as family, index):
                return f"{self(family)}_{{{self(index)}}}", _ATOM
            case ("not", ("name", _) as event):
                return f"{self(event)}^c", _POWER
            case ("and" | "or" as op, ("name", _) as left, ("name", _) as right):
                sign = self.sign("intersect" if op == "and" else "union")
                return f"{self(left)} {sign} {self(right)}", _BINDING[op][0]
            case ("ite", test, then, otherwise) if not is_condition(then):
                rows = rf"{self(then)} & \text{{if }} {self(test)} \\ {self(otherwise)} &"
                return rf"\begin{{cases}} {rows} \text{{otherwise}} \end{{cases}}", _POWER
            # With a relation among several conditions, it is unclear where they end.
            case ("independent", ("given", *given), left, right) if len(given) < 2 or all(
                each[0] == "name" for each in given
            ):
                tail = rf" \mid {self.listed(given)}" if given else ""
                return rf"{self(left, _ATOM)} \perp {self(right, _ATOM)}{tail}", _LOOSEST
            case ("sum" | "prod" as op, variable, ("range", low, high), ("true",), body):
                limits = f"_{{{self(variable)} = {self(low)}}}^{{{self(high)}}}"
                return f"{self.sign(op)}{limits} {self(body, _PRODUCT)}", _SUM
            case (op, variable, domain, ("true",), body) if op in FOLDS:
                below = rf"_{{{self(variable)} \in {self(domain)}}}"
                return f"{self.sign(op)}{below} {self(body, _PRODUCT)}", _SUM
            case ("integral", variable, low, high, body):
                limits = f"_{{{self(low)}}}^{{{self(high)}}}"
                return rf"\int{limits} {self(body, _PRODUCT)} \, d{self(variable)}", _SUM
            case ("diff", variable, body):
                return rf"\frac{{d}}{{d{self(variable)}}} {self(body, _POWER)}", _SUM
            case ("limit", variable, _, _, body):
                below = rf"_{{{self(variable)} \to {self.point(tree)}}}"
                return rf"\lim{below} {self(body, _PRODUCT)}", _SUM
        return super().spelt(tree)
