"""The ways to write each sign, and the one token that they all become."""

_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega ell"
)
GREEK = frozenset(_SMALL_GREEK.split() + _SMALL_GREEK.title().split())

# For each terminal: a standard spelling, then the others.
_SPELLINGS = {
    "SIGN": ["+", "-"],
    "TIMES": [r"* \cdot \times \ast", r"/ \div"],
    "MARK": ["^ **", "_", "!", r"' \prime"],
    "SET_OPERATOR": [r"union \cup", r"intersect \cap", r"setminus \setminus \backslash"],
    "RELATION": [
        "= ==",
        r"!= \ne \neq",
        r"< \lt",
        r"<= \le \leq \leqslant \leqq",
        r"> \gt",
        r">= \ge \geq \geqslant \geqq",
        r"~= \approx",
        r"~ \sim",
        r"in \in",
        r"notin \notin",
        r"subset \subset \subseteq subseteq",
        r"\supset \supseteq",
        r"\perp \bot \indep \Perp",
    ],
    "NOT": [r"not \neg \lnot \not"],
    "AND": [r"and \land \wedge"],
    "OR": [r"or \lor \vee"],
    "IMPLIES": [r"implies => ==> \implies \Rightarrow \Longrightarrow"],
    "IFF": [r"iff <=> <-> \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow"],
    "QUANTIFIER": [r"forall \forall", r"exists \exists"],
    "IF": ["if"],
    "ELSE": ["else"],
    "FOR": ["for"],
    "OPEN": ["(", r"[ \lbrack", "{", r"\{ \lbrace", r"\lvert", r"\lfloor", r"\lceil"],
    "CLOSE": [")", r"] \rbrack", "}", r"\} \rbrace", r"\rvert", r"\rfloor", r"\rceil"],
    "COMMA": [","],
    "COLON": [r": \colon"],
    "ARROW": [r"-> \to \rightarrow \longrightarrow", r"\downarrow \searrow", r"\uparrow \nearrow"],
    "SEPARATOR": [";", "..", r"\mid", r"\choose", r"\over"],
    "DEFINE": [r":= \coloneqq \triangleq"],
    # These are settled by what surrounds them, before parsing.
    "BAR": [r"| \vert"],
    "ALIGN": ["& &&", r"\\ \cr"],
    "PERIOD": ["."],
    "ELLIPSIS": [r"... \dots \ldots \cdots \dotsc"],
}
SIGNS = {
    spelling: (kind, row.split()[0])
    for kind, rows in _SPELLINGS.items()
    for row in rows
    for spelling in row.split()
}

SYNONYMS = {
    r"\dfrac": r"\frac",
    r"\tfrac": r"\frac",
    r"\cfrac": r"\frac",
    r"\dbinom": r"\binom",
    r"\tbinom": r"\binom",
    r"\widehat": r"\hat",
    r"\widetilde": r"\tilde",
    r"\overline": r"\bar",
    r"\varnothing": r"\emptyset",
    **{rf"\var{name}": rf"\{name}" for name in ("epsilon", "phi", "theta", "rho")},
}
ACCENTS = frozenset({r"\hat", r"\bar", r"\tilde", r"\check", r"\vec", r"\dot", r"\underline"})

# Commands that only arrange the page.
_SPACING = r"\quad \qquad \thinspace \enspace \allowbreak \nonumber \notag"
_SIZING = r"\displaystyle \textstyle \limits \nolimits \left \right \middle"
LAYOUT = frozenset(_SPACING.split() + _SIZING.split()) | {
    size + side for size in (r"\big", r"\Big", r"\bigg", r"\Bigg") for side in ("", "l", "r", "m")
}

# A font in which a letter is another name than the plain one.
FONTS = {
    "mathcal": "mathcal",
    "mathscr": "mathscr",
    "mathfrak": "mathfrak",
    "mathbb": "mathbb",
    "mathbbm": "mathbb",
    "mathds": "mathbb",
    "mathbf": "mathbf",
    "boldsymbol": "mathbf",
    "bm": "mathbf",
}

BRACKET_PAIRS = {
    "(": (")", "]"),
    "[": ("]", ")"),
    "{": ("}",),
    r"\{": (r"\}",),
    r"\lvert": (r"\rvert",),
    r"\left.": (r"\rvert",),
    r"\lfloor": (r"\rfloor",),
    r"\lceil": (r"\rceil",),
    r"\begin{cases}": (r"\end{cases}",),
}

UNICODE = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("·⋅∙×∗", "*"),
    **dict.fromkeys("′’‘´", "'"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("≤⩽≦", r"\le"),
    **dict.fromkeys("≥⩾≧", r"\ge"),
    **dict.fromkeys("⊥⟂⫫", r"\perp"),
    **dict.fromkeys("⇒⟹", r"\implies"),
    **dict.fromkeys("⇔⟺↔", r"\iff"),
    **dict.fromkeys("⊂⊆", r"\subset"),
    **dict.fromkeys("⊃⊇", r"\supset"),
    **dict.fromkeys("→⟶", r"\to"),
    **dict.fromkeys("…⋯", r"\dots"),
    **dict.fromkeys("≔≜", ":="),
    "″": "''",
    "≠": r"\ne",
    "≈": r"\approx",
    "∼": r"\sim",
    "∈": r"\in",
    "∉": r"\notin",
    "∧": r"\land",
    "∨": r"\lor",
    "¬": r"\neg",
    "∀": r"\forall",
    "∃": r"\exists",
    "∩": r"\cap",
    "∪": r"\cup",
    "∖": r"\setminus",
    "⋂": r"\bigcap",
    "⋃": r"\bigcup",
    "∅": r"\emptyset",
    "∑": r"\sum",
    "∏": r"\prod",
    "∫": r"\int",
    "∂": r"\partial",
    "√": r"\sqrt",
    "∛": r"\sqrt[3]",
    "∞": r"\infty",
    "∣": "|",
    "↓": r"\downarrow",
    "↑": r"\uparrow",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "ℓ": r"\ell",
}
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde"}
