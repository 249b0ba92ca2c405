"""One line of mathematics as tokens. Nothing fails here: what is unreadable is an ERROR token."""

import re
from collections.abc import Iterator
from functools import lru_cache

from proofcheck.language import limits
from proofcheck.language.characters import JOINER, CleanLine
from proofcheck.language.spellings import FONTS, GREEK, LAYOUT, SIGNS, SYNONYMS
from proofcheck.language.syntax import Node
from proofcheck.terms.span import Span

_PUNCTUATION = sorted((sign for sign in SIGNS if not sign[-1].isalpha()), key=len, reverse=True)
_STAR, _PRIME = r"(?:\*|\\ast|\\star)", r"(?:\\prime\s*)"
_DIGITS = re.compile(f"[0-9]{{1,{limits.DIGITS}}}")
_TOKEN = re.compile(
    rf"""
      (?P<space>    \s+ | \\[,;:\ ] | \\$ )
    | (?P<simple>   [][(){{}},+/_|] )
    | (?P<word>     [^\W\d_][^\W_]* )
    | (?P<exponent> [0-9]+(?:\.[0-9]+)?[eE][-+]?[0-9]+ )
    | (?P<number>   [0-9]+(?:\.[0-9]+)? | \.[0-9]+ )
    | (?P<comment>  \# )
    | (?P<nothing>  [${JOINER}] | \\[!()\[\]] | \\right\s*\.
                  | \\(?:label|tag|hspace|phantom)\*?\{{[^{{}}]*\}}
                  | \\(?:begin|end)\{{(?:align|aligned|equation|gather|split)\*?\}} )
    | (?P<star>     \^\s*(?:{_STAR} | \{{\s*{_STAR}\s*\}}) )
    | (?P<prime>    \^\s*(?:{_PRIME} | \{{\s*{_PRIME}+\}}) )
    | (?P<side>     \^\{{\s*[-+]\s*\}}
                  | \^\+(?=[\s|])
                  | \^[-+](?=\s+\|\s | \s*(?:[-+*/=<>)\]}},\#]|\\(?:[lg]eq?|mid|right|cdot)\b|$)) )
    | (?P<unsided>  \^\+ | \^-(?=\s) )
    | (?P<cases>    \\(?:begin|end)\s*\{{d?cases\}} )
    | (?P<bar>      \\(?:left|right|middle|[bB]igg?[lrm])\s*(?:\||\\vert\b) | \\left\s*\. )
    | (?P<text>     \\(?:text(?:rm|it|bf|sf|tt|normal)?|math(?:rm|it|sf|tt)|mbox|operatorname\*?)
                    (?:\s*\{{(?P<words>(?:[\w\s,.]|\\[,;\ ])*)\}} | \s+(?P<letter>[A-Za-z])) )
    | (?P<font>     \\(?P<face>{"|".join(FONTS)})(?![A-Za-z])\s*
                    (?:\{{\s*(?P<braced>\\?[A-Za-z0-9]+)\s*\}}
                      | (?P<bare>\\[A-Za-z]+|[A-Za-z0-9])) )
    | (?P<command>  \\[A-Za-z]+ )
    | (?P<sign>     {"|".join(map(re.escape, _PUNCTUATION))} )
    | (?P<other>    \\?. )
    """,
    re.VERBOSE,
)


def tokens(line: CleanLine, number: int, start: int = 0) -> list[Node]:
    """The tokens of line `number`, from the offset `start` to its end or comment."""
    return list(_tokens(line, number, start))


@lru_cache(maxsize=2048)  # an editor has a file read again at each keystroke
def _tokens(line: CleanLine, number: int, start: int) -> tuple[Node, ...]:
    found: list[Node] = []
    spaced = True
    for match in _TOKEN.finditer(line.text, start):
        group = match.lastgroup
        if group == "space":
            spaced = True
            continue
        if group == "comment" or len(found) > limits.STATEMENT_TOKENS:
            break
        first, end = match.span()
        span = Span(number, line.starts[first], number, line.ends[end - 1])
        for kind, text, whole in _meanings(match):
            found.append(Node(kind, text, span, (), spaced, whole))
            spaced = False
    return tuple(found)


def _meanings(match: re.Match[str]) -> Iterator[tuple[str, str, bool]]:
    """The kind and text of each token in the match, and whether it is a word that never splits."""
    text = match.group()
    match match.lastgroup:
        case "simple" | "sign":  # the commonest signs are matched apart, and so sooner
            yield (*SIGNS[text], False)
        case "word" | "command" if len(text) > limits.NAME_LENGTH:
            yield "ERROR", f"a name may have at most {limits.NAME_LENGTH} letters", False
        case "word":
            # Part of a longer name, as in `E_in`, a keyword is only a word.
            start, end = match.span()
            joined = "_" in (match.string[start - 1 : start], match.string[end : end + 1])
            kind, text = SIGNS[text] if text in SIGNS and not joined else ("WORD", text)
            yield kind, text, False
        case "number" if len(text) > limits.DIGITS:
            yield "ERROR", f"a number may have at most {limits.DIGITS} digits", False
        case "number":
            yield "NUMBER", text, False
        case "exponent":
            advice = "write a power of ten with `10^`, or put a space before the constant `e`"
            yield "ERROR", f"`{text[:20]}` can be read in two ways: {advice}", False
        case "command":
            yield from _command(text)
        case "star":
            yield "MARK", "^*", False
        case "prime":
            yield from [("MARK", "'", False)] * text.count("prime")
        case "side":
            yield "MARK", "^+" if "+" in text else "^-", False
        case "unsided":
            advice = f"write `{text[0]}{{{text[1]}}}` for a part, or put an exponent in brackets"
            yield "ERROR", f"`{text}` can be read in two ways here: {advice}", False
        case "cases":
            opens = "begin" in text
            yield ("OPEN", r"\begin{cases}", False) if opens else ("CLOSE", r"\end{cases}", False)
        case "bar":
            yield (*_sized_bar(text), False)
        case "text":
            for word in re.findall(r"\w+|(?<!\\),", match["words"] or match["letter"] or ""):
                kind, text = SIGNS.get(
                    word, ("NUMBER" if _DIGITS.fullmatch(word) else "WORD", word)
                )
                yield kind, text, True
        case "font":
            letters = (match["braced"] or match["bare"]).lstrip("\\")
            yield "WORD", rf"\{FONTS[match['face']]}{{{letters}}}", True
        case "other":
            shown = f"`{text}`" if text.isprintable() else f"the character U+{ord(text[-1]):04X}"
            yield "ERROR", f"{shown} has no meaning here", False


def _command(text: str) -> Iterator[tuple[str, str, bool]]:
    text = SYNONYMS.get(text, text)
    if text in SIGNS:
        yield (*SIGNS[text], False)
    elif text not in LAYOUT:
        yield "WORD", text[1:] if text[1:] in GREEK else text, True


def _sized_bar(text: str) -> tuple[str, str]:
    if text.endswith("."):
        return "OPEN", r"\left."
    size = re.split(r"[\s|\\]", text[1:])[0]
    if size == "left" or size.endswith("l"):
        return "OPEN", r"\lvert"
    if size == "right" or size.endswith("r"):
        return "CLOSE", r"\rvert"
    return "SEPARATOR", r"\mid"
