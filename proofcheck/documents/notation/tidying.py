"""Taking the typesetting out of a formula, before it is cut into tokens."""

import re
from collections.abc import Callable

from proofcheck.documents.readers.located import Located, joined
from proofcheck.documents.readers.macros import argument_at

# Commands of our own, for what the language's lexer would drop.
GAP, WORDS, PERCENT, IID = r"\gap", r"\words", r"\percent", r"\iidsim"
CONVOLUTION = r"\convolution"

CONNECTIVES = (
    "where|with|for|and|or|if|when|whenever|since|because|so|by|as|then|hence|thus|therefore|such"
    "|given|provided|unless|iff|but|yet|while|which|using|from|otherwise|in|on|at|under|is|are|i\\.e"
)
_UPRIGHT_WORD = re.compile(r"\\mathrm(?=\{\s*(?:where|with|for|and|if|otherwise)\s*\})")
_TEXT = re.compile(r"\\(?:(?:short)?intertext|text(?:rm|it|bf|sf|normal|up)?|mbox|emph)(?![a-z])")
_IS_PROSE = re.compile(rf"(?i)[\s,;.]*(?:$|\(|(?:{CONNECTIVES})\b)")
_CASES = re.compile(r"(?s)\\begin\{d?cases\}.*?\\end\{d?cases\}")
_BRACED_ARRAY = re.compile(
    r"(?s)\\left\s*\\(?:\{"
    r"|lbrace)\s*\\begin\{array\}\s*\{[^{}]*\}(.*?)\\end\{array\}\s*\\right\s*\."
)
_SUBSTACK = re.compile(r"\\substack(?![a-z])")
_UPRIGHT = re.compile(r"\\mathrm(?![a-z])")
_STACKED = re.compile(r"\\(?:overset|stackrel|underset)(?![a-z])")
_BRACE = re.compile(r"\\(?:under|over)brace(?![a-z])")
_DROPPED = re.compile(r"\\(?:label|tag\*?|[hv]?phantom|vspace\*?|color|textcolor|cline)(?![a-z])")
_RESPELLINGS = [
    (re.compile(pattern), text)
    for pattern, text in {
        r"(?s)\\begin\{(\w*matrix\*?)\}.*?\\end\{\1\}": r"\matrix ",
        r"\\(?:begin|end)\{(?:align(?:ed|at|edat)?|equation|gather(?:ed)?|split|eqnarray"
        r"|multlined?)\*?\}(?:\{\d\}|\[[tb]\])?": " ",
        r"\\\\\*?(?:\[[-\d. ]+[a-z]{2}\])?": "\\\\",
        r"\\right\s*\.(?=(?:\s|\\[\\,;]|&|\\q?quad|\\nonumber|\\cdot|[-+])*\\left\s*\.)": " ",
        r"\\left\s*\.(?!(?s:.*)\\right\s*(?:\||\\r?vert))": " ",
        r"\\(?:qedhere|qed|boxed|mathop|mathrel|mathbin|ensuremath|smash|[hv]fill|scriptstyle"
        r"|small|large|Large|mathclap|lefteqn|rm|it|displaybreak|protect)(?![A-Za-z])": " ",
        r"\\q?quad(?![a-z])|\\hspace\*?\{[^{}]*\}": GAP + " ",
        r"\\(?:sfrac|nicefrac)(?![a-z])": r"\frac",
        r"\\cup(?=_)": r"\bigcup",
        r"\\cap(?=_)": r"\bigcap",
        r"\\_": "_",
        r"(?<=\b[fgh])\s*\*(?=\s*[fgh]\b)": CONVOLUTION + " ",
        r"(?<!\\)~|\\>": r"\,",
        r"\\?%": PERCENT + " ",
        r"\\\$|[€£]|\\(?:pounds|euro)\b": " ",
        r"(?<=\d)(?:\{,\}|,\\!|\\,)(?=\d{3}(?!\d))": "",
        r"(?<=\d)\{[.,]\}(?=\d)": ".",
        r"\\(?:dots[bcim]|hdots)\b": r"\dots",
        r"\\mathrel\{:\}=|\\(?:doteq|defeq|coloneq|eqdef)\b": ":=",
        r"\\mathrm\{e\}": "{e}",
        r"\\(?:left|right|[bB]igg?[lrm]?)?\s*(?:\\\||\\[lr]?Vert)|\\parallel": r"\Vert ",
        r"\n|#": " ",
    }.items()
]
_FONT_SWITCH = re.compile(r"\{\s*\\(bf|cal|rm)\s+(\w+)\s*\}")
_THOUSANDS = re.compile(r"(?<![\d.,_^{(\[])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")


def tidied(formula: Located) -> Located:
    text = _rewritten(formula, _DROPPED, 1, lambda command, _: command.standing_for(" "))
    text = _rewritten(text, _STACKED, 2, _unstacked)
    text = _without_braces(text)
    text = _replaced(text, _FONT_SWITCH, lambda found: rf"\math{found[1]}{{{found[2]}}}")
    text = _replaced(text, _BRACED_ARRAY, lambda found: rf"\begin{{cases}}{found[1]}\end{{cases}}")
    text = _rewritten(
        text, _SUBSTACK, 1, lambda _, rows: _replaced(rows[0], re.compile(r"\\\\"), lambda _: ",")
    )
    text = _rewritten(
        text, _UPRIGHT, 1, lambda _, a: a[0] if re.search(r"[-+^(]", a[0].text) else None
    )
    text = _with_words_marked(_replaced(text, _UPRIGHT_WORD, lambda _: r"\text"))
    for pattern, spelling in _RESPELLINGS:
        text = _replaced(text, pattern, lambda _, spelling=spelling: spelling)  # type: ignore[misc]
    return _replaced(text, _THOUSANDS, lambda found: found[0].replace(",", ""))


def _replaced(
    text: Located, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]
) -> Located:
    pieces, done = [], 0
    for found in pattern.finditer(text.text):
        pieces += [
            text[done : found.start()],
            text[found.start() : found.end()].standing_for(new(found)),
        ]
        done = found.end()
    return joined([*pieces, text[done:]]) if pieces else text


def _rewritten(
    text: Located,
    pattern: re.Pattern[str],
    count: int,
    new: Callable[[Located, list[Located]], Located | None],
) -> Located:
    """`new` is given a command with its arguments, and the arguments by themselves."""
    pieces, done = [], 0
    for found in pattern.finditer(text.text):
        arguments: list[Located] = []
        end = found.end()
        while len(arguments) < count and (argument := argument_at(text.text, end)):
            arguments.append(text[argument[0] : argument[1]])
            end = argument[2]
        is_whole = found.start() >= done and len(arguments) == count
        if is_whole and (result := new(text[found.start() : end], arguments)):
            pieces += [text[done : found.start()], result]
            done = end
    return joined([*pieces, text[done:]]) if pieces else text


def _unstacked(command: Located, arguments: list[Located]) -> Located | None:
    r"""`\overset{note}{=}` is `=`, unless the note changes what the sign says."""
    note, sign = (re.sub(r"\\(?:text|math)\w*|[{}\s.]", "", part.text) for part in arguments)
    if sign == r"\sim":
        return command.standing_for(f"{IID if note.lower() in ('iid', 'ind') else '?'} ")
    if sign == "=" and note in ("def", r"\Delta", r"\triangle"):
        return command.standing_for(":=")
    if note in ("d", "D", "L", "p", "P", "?", "!", "set", r"\cdot"):
        return command.standing_for(r"\equiv ")
    if sign.startswith((r"\lim", r"\max", r"\min", r"\arg", r"\operatorname")):
        return joined(
            [arguments[1], command.standing_for("_{"), arguments[0], command.standing_for("}")]
        )
    is_sign = re.fullmatch(r"[=<>]|\\(?:[lg]eq?|approx|\w*arrow|implies|iff)", sign)
    return command.standing_for(f"{sign} ") if is_sign else None


def _without_braces(text: Located) -> Located:
    r"""`\underbrace{x}_{note}` is `{x}`."""
    while (found := _BRACE.search(text.text)) and (body := argument_at(text.text, found.end())):
        script = re.compile(r"\s*[_^]\s*(?:\\(?:text|math)\w*)?").match(text.text, body[2])
        note = argument_at(text.text, script.end()) if script else None
        opener, closer = text[found.start() : found.end()], text[body[2] - 1 : body[2]]
        inside = [opener.standing_for("{"), text[body[0] : body[1]], closer.standing_for("}")]
        text = joined([text[: found.start()], *inside, text[(note or body)[2] :]])
    return text


def _with_words_marked(text: Located) -> Located:
    """Words that join clauses become a mark, and any others one name."""
    in_cases = {
        text.starts[at] for found in _CASES.finditer(text.text) for at in range(*found.span())
    }

    def new(command: Located, arguments: list[Located]) -> Located | None:
        words = arguments[0].text
        if command.starts[0] in in_cases:
            return None
        is_script = (
            text.text[: list(text.starts).index(command.starts[0])].rstrip("{ ")[-1:] in "_^"
        )
        if not words.strip():
            return command.standing_for(r"\,")
        if "intertext" in command.text or (
            _IS_PROSE.match(words) and not (is_script and words.isalpha())
        ):
            return command.standing_for(f"{WORDS} ")
        letters = "".join(filter(str.isalnum, words))
        return command.standing_for(rf"\mathrm{{{letters}}}" if letters else words)

    return _rewritten(text, _TEXT, 1, new)
