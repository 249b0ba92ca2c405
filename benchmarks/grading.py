"""Grade a made-up class, and report the time, the memory and a digest of the marks.

Usage: python benchmarks/grading.py STUDENTS [JOBS]

Every submission is a different text of about ten steps. They differ in route, notation, names,
the order of terms and whether they cite rules, and one in four has a slip, a leap or no ending.
"""

import csv
import hashlib
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ASSIGNMENT = """set S
random X in S
random Y in Real
let m(x) = E[Y | X = x]
allow tower, linearity, pullout

points 10
theorem total: Var(Y) = E[Var(Y | X)] + Var(m(X))
"""
# `<a;b>` is a sum and `<a,b>` a product, in either order. `@` is the student's name for E[Y].
ROUTES = [
    [
        "have inner: Var(Y | X) = <E[Y^2 | X] - 2 E[<m(X),Y> | X];E[m(X)^2 | X]> by linearity",
        "= <E[Y^2 | X] - 2 m(X)^2;E[m(X)^2 | X]> by pullout",
        "= E[Y^2 | X] - m(X)^2 by pullout",
        "have within: E[Var(Y | X)] = E[E[Y^2 | X]] - E[m(X)^2] by inner, linearity",
        "= E[Y^2] - E[m(X)^2] by tower",
        "have between: Var(m(X)) = E[m(X)^2] - E[m(X)]^2 by linearity",
        "= E[m(X)^2] - @^2 by tower",
        "have Var(Y) = E[Y^2] - @^2 by linearity",
        "= <(E[Y^2] - E[m(X)^2]);(E[m(X)^2] - @^2)> by algebra",
        "= <E[Var(Y | X)];Var(m(X))> by within, between",
    ],
    [
        "have zero: E[Y - m(X) | X] = m(X) - E[m(X) | X] by linearity",
        "= 0 by pullout",
        "have cross: E[<(m(X) - @),(Y - m(X))>] = E[E[<(m(X) - @),(Y - m(X))> | X]] by tower",
        "= E[<(m(X) - @),E[Y - m(X) | X]>] by pullout",
        "= 0 by zero",
        "have within: E[(Y - m(X))^2] = E[Var(Y | X)] by tower",
        "have between: E[(m(X) - @)^2] = Var(m(X)) by tower",
        "have Var(Y) = E[(<(Y - m(X));(m(X) - @)>)^2] by algebra",
        "= <E[(Y - m(X))^2];E[(m(X) - @)^2]> + 2 E[<(m(X) - @),(Y - m(X))>] by linearity",
        "= <E[Var(Y | X)];Var(m(X))> by cross, within, between",
    ],
    [
        "have second: Var(Y | X) = <E[Y^2 | X] - 2 E[<m(X),Y> | X];E[m(X)^2 | X]> by linearity",
        "= E[Y^2 | X] - m(X)^2 by pullout",
        "have shift: E[(Y - @)^2 | X] = <E[Y^2 | X] - 2 <@,m(X)>;@^2> by linearity",
        "= <Var(Y | X);(m(X) - @)^2> by second",
        "have centre: E[m(X)] = @ by tower",
        "have Var(Y) = E[(Y - @)^2] by definition",
        "= E[E[(Y - @)^2 | X]] by tower",
        "= E[<Var(Y | X);(m(X) - @)^2>] by shift",
        "= <E[Var(Y | X)];E[(m(X) - @)^2]> by linearity",
        "= <E[Var(Y | X)];Var(m(X))> by centre",
    ],
]
SLIPS = [(" - ", " + "), ("2 ", ""), ("2 ", "3 "), (")^2", ")"), ("= 0", "= 1"), ("Y^2", "Y")]
SPELLINGS = [("E[", r"\mathbb{E}["), (" | ", r" \mid "), ("Var", r"\operatorname{Var}")]


def shuffled(line: str, dice: random.Random) -> str:
    while ">" in line:
        end = line.index(">")
        start = line.rindex("<", 0, end)
        inside = line[start + 1 : end]
        mark, sign = (";", " + ") if ";" in inside else (",", " * ")
        line = line[:start] + sign.join(dice.sample(inside.split(mark), 2)) + line[end + 1 :]
    return line


def submission(dice: random.Random) -> tuple[str, str]:
    """Its text, and what is wrong with it."""
    mean = dice.choice(["E[Y]", "mu", "c", "a", "y0", "nu"])
    lines = [shuffled(line, dice).replace("@", mean) for line in dice.choice(ROUTES)]
    citing = dice.choice([0, 0.5, 1])
    lines = [line if dice.random() < citing else line.partition(" by ")[0] for line in lines]
    flaw = dice.choices(["none", "slip", "leap", "unfinished"], [75, 15, 5, 5])[0]
    if flaw == "slip":
        options = [
            (at, *slip) for at, line in enumerate(lines) for slip in SLIPS if slip[0] in line
        ]
        at, old, new = dice.choice(options)
        lines[at] = lines[at].replace(old, new, 1)
    elif flaw == "leap":
        lines = [*lines[:2], "have Var(Y) = E[Var(Y | X)] + Var(m(X))"]
    elif flaw == "unfinished":
        lines = lines[: dice.randrange(4, 8)]
    proof = "\n".join([f"let {mean} = E[Y]"] * (mean != "E[Y]") + lines)
    for plain, other in SPELLINGS:
        proof = proof.replace(plain, other) if dice.random() < 0.3 else proof
    return f"{ASSIGNMENT.splitlines()[-1]}\nproof\n{proof}\nqed\n", flaw


def main(students: int, jobs: int = 2) -> None:
    dice, flaws = random.Random(1), {}
    while len(flaws) < students:
        text, flaw = submission(dice)
        flaws[text] = flaw
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "assignment.proof").write_text(ASSIGNMENT)
        (folder / "class").mkdir()
        for number, text in enumerate(flaws):
            (folder / "class" / f"{number:05}.proof").write_text(text)
        command = [sys.executable, "-m", "proofcheck", "grade", "assignment.proof", "class"]
        for run in ("first run", "second run"):
            started, before = time.perf_counter(), sum(os.times()[2:4])
            options = ["--out", "out", "--jobs", str(jobs)]
            subprocess.run([*command, *options], cwd=folder, stdout=subprocess.DEVNULL, check=True)
            print(
                f"{run}: {time.perf_counter() - started:.1f} s, with a load of "
                f"{os.getloadavg()[0]:.1f}; {sum(os.times()[2:4]) - before:.1f} s of processor "
                "time, without the solver's"
            )
        gradebook = (folder / "out" / "gradebook.csv").read_text()
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"largest process: {largest:.0f} MB")
    print(f"digest of the gradebook: {hashlib.sha256(gradebook.encode()).hexdigest()[:12]}")
    totals = (row["total"] or "review" for row in csv.DictReader(gradebook.splitlines()))
    for (flaw, total), count in sorted(Counter(zip(flaws.values(), totals, strict=True)).items()):
        print(f"{count:6} with flaw {flaw}: {total}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
