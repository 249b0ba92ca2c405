"""How many single slips are flagged, when planted at random in the proved steps of real pages.

    python benchmarks/planted_slips.py FOLDER [--slips 100] [--seed 1]

Each slip changes one sign, digit, exponent or letter on the right side of one step, in memory.
A change that leaves the step provable is no slip, and is counted apart.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import proofcheck
from proofcheck.documents.checker import check_document
from proofcheck.report.as_json import render_json

_LAYOUT = re.compile(
    r"\\(?:overset|label|eqref|text\w*|math\w+|operatorname)\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+"
)
_LETTER = re.compile(r"(?<![_\w{])[a-ce-z](?![\w(])")


def changes(side: str) -> Iterator[tuple[str, int, int, str]]:
    """The kind, start, end and new text of each."""
    visible = _LAYOUT.sub(lambda found: " " * len(found[0]), side)
    for found in re.finditer(r"[-+]", visible):
        yield "sign", *found.span(), "+" if found[0] == "-" else "-"
    for found in re.finditer(r"(?<!_)(?<!_\{)(?<!\^\{\()\d", visible):
        kind = "exponent" if visible[: found.start()].endswith(("^", "^{")) else "number"
        yield kind, *found.span(), str((int(found[0]) + 1) % 10)
    for found in re.finditer(r"\^2|\^\{2\}", visible):
        yield "exponent", *found.span(), " "
    letters = sorted(set(_LETTER.findall(visible)))
    for found in _LETTER.finditer(visible):
        yield from (("name", *found.span(), other) for other in letters if other != found[0])


def offset(text: str, line: int, column: int) -> int:
    return sum(len(each) + 1 for each in text.split("\n")[: line - 1]) + column - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--slips", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--report", type=Path, help="from `check --format json`, to save a run")
    options = parser.parse_args()
    report = (
        options.report.read_text("utf-8")
        if options.report
        else render_json(proofcheck.check(options.folder))
    )
    steps = [
        (file["path"], step)
        for file in json.loads(report)["files"]
        for step in file["steps"]
        if step["verdict"] in ("proved", "verified") and not (step["path"] or step["cell"])
    ]
    dice, outcomes = random.Random(options.seed), Counter[str]()
    dice.shuffle(steps)
    for path, step in steps:
        if outcomes["flagged"] + outcomes["missed"] >= options.slips:
            break
        text = Path(path).read_text("utf-8")
        start = offset(text, step["line"], step["column"])
        end = offset(text, step["span"]["end_line"], step["span"]["end_column"])
        possible = list(changes(text[start:end]))
        if not possible:
            continue
        kind = dice.choice(sorted({change[0] for change in possible}))
        _, first, last, new = dice.choice([change for change in possible if change[0] == kind])
        slipped = text[: start + first] + new + text[start + last :]
        after = check_document(path, slipped).steps
        own = [s for s in after if s.line == step["line"] and abs(s.column - step["column"]) < 2]
        is_flagged = any(s.verdict.flagged for s in after if 0 <= s.line - step["line"] <= 1)
        is_harmless = bool(own) and own[0].verdict.accepted
        outcome = "flagged" if is_flagged else "harmless" if is_harmless else "missed"
        outcomes[outcome] += 1
        said = f"{own[0].verdict.value} {own[0].finding.message}" if own else "not read"
        where = text[start + max(first - 12, 0) : start + last + 12]
        print(f"{outcome}: {path}:{step['line']}: {kind} `{new}` in {where!r}: {said}", flush=True)
    flagged, planted = outcomes["flagged"], outcomes["flagged"] + outcomes["missed"]
    print(
        f"{flagged} of {planted} slips flagged; {outcomes['harmless']} more changes were harmless"
    )


if __name__ == "__main__":
    main()
