"""Names in LaTeX. Whatever a name holds, only the commands listed here come out of it."""

import re
from functools import lru_cache

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_COMMANDS = {name: rf"\{name}" for name in _LETTERS.split()} | {"epsilon": r"\varepsilon"}
_ACCENTS = "hat|bar|tilde|check|vec|dot|underline"
_FONTS = "mathcal|mathscr|mathfrak|mathbb|mathbf"
_DECORATED = re.compile(rf"\\({_ACCENTS}|{_FONTS})\{{(.+)\}}")
_PARTS = re.compile(
    r"(?P<stem>[^_'^{}]+(?:\{.+?\}+)?)(?:_(?P<lower>\{[^_]+\}|[^\W_]+))?(?P<marks>(?:'|\^\*)*)"
)
_RUNS = re.compile(r"\\?[^\W\d_]+|\d+|[-+,()]")


@lru_cache(maxsize=4096)
def latex_name(name: str) -> str:
    r"""`eta_0` as `\eta_{0}`, and `risk` as `\mathrm{risk}`."""
    parts = _PARTS.fullmatch(name)
    if parts is None:
        return _upright(name)
    lower = f"_{{{' '.join(map(_stem, _RUNS.findall(parts['lower'])))}}}" if parts["lower"] else ""
    primes, stars = parts["marks"].count("'"), parts["marks"].count("*")
    marks = "^{" + r"\prime" * primes + "*" * stars + "}" if stars else "'" * primes
    return _stem(parts["stem"]) + lower + marks


def _stem(text: str) -> str:
    if decorated := _DECORATED.fullmatch(text):
        return rf"\{decorated[1]}{{{latex_name(decorated[2])}}}"
    if text in _COMMANDS:
        return _COMMANDS[text]
    is_bare = text.isdecimal() or (len(text) == 1 and (text.isalpha() or text in "-+,()"))
    return text if is_bare else _upright(text)


def _upright(text: str) -> str:
    return r"\mathrm{" + re.sub(r"[^\w']", "", text).replace("_", r"\_") + "}"
