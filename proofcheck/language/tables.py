"""The LALR tables that lark makes of the grammars, kept between runs as plain data.

Importing lark takes longer than reading a whole file, so it is loaded only to make them.
"""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from proofcheck.language.shipped import shipped_folder
from proofcheck.language.user_cache import user_cache_folder

END = "$END"


class Tables(NamedTuple):
    start: int
    accept: int
    # For each state and each terminal or rule name: the next state, or `~n` to reduce by rule n.
    moves: list[dict[str, int]]
    # A rule's name, how many parts it has, and the kind of its phrase. The kind is empty where a
    # `?` or `_` makes the rule stand for its only part.
    rules: list[tuple[str, int, str]]


def grammar() -> str:
    folder = shipped_folder("proofcheck.grammars")
    names = ("statements.lark", "mathematics.lark")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


@cache
def tables() -> Tables:
    """Whatever is wrong with the stored ones, even that another run is writing them, is a miss."""
    version = crc32(grammar().encode() + Path(__file__).read_bytes())
    if (folder := user_cache_folder()) is None:
        return _made()
    path = folder / f"parser-{version:08x}.jsonl"
    with suppress(OSError):
        checksum, _, body = path.read_bytes().partition(b"\n")
        if checksum == b"%d" % crc32(body, version):
            return Tables(*json.loads(body))
    made = _made()
    body = json.dumps(made, separators=(",", ":")).encode()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(b"%d\n%b" % (crc32(body, version), body))
    return made


def _made() -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar(), parser="lalr", lexer="basic", start="statement")
    table = lark.parse_interactive("").parser_state.parse_conf
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    moves = [
        {name: to if action is Shift else ~numbers[to] for name, (action, to) in row.items()}
        for _, row in sorted(table.states.items())
    ]
    rules = []
    for rule in lark.rules:
        name, length = rule.origin.name, len(rule.expansion)
        stands_for_part = (
            length == 1 and (rule.options.expand1 or name[0] == "_") and not rule.alias
        )
        rules.append((name, length, "" if stands_for_part else rule.alias or name))
    return Tables(table.start_state, table.end_state, moves, rules)
