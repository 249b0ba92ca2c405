"""Run the peers and proofcheck on the same work, with no result cache, and print the ratios.

Usage: python benchmarks/peers.py [--pairs FILE] [--pages FOLDER] [--sources FOLDER]

It needs the `peers` extra. Each line `have LEFT = RIGHT` of the pairs' file ends in a comment with
the word `proved` or `refuted`. proofcheck is charged for reading, counterexamples and mends, and
the peers only for comparing, and for Math-Verify's parsing. On pairs and theorems no one is charged
for imports. On pages proofcheck is timed as a whole command.
"""

import argparse
import json
import logging
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path

from proofcheck.checking.outline import outline
from proofcheck.checking.runner import FileChecker, check_text
from proofcheck.checking.tasks import Claim
from proofcheck.language.reader import read_file, read_text
from proofcheck.terms.binding import opened
from proofcheck.terms.latex import latex
from proofcheck.terms.ops import Op
from proofcheck.terms.unfold import unfold

PATIENCE = 5  # seconds, which is Math-Verify's own default
REPEATS = 7
CHECK = [str(Path(sys.executable).with_name("proofcheck")), "check", "--no-cache"]
WARM_UP = """random U, V in Real
fix t in Real
have E[|U - V|] <= E[|U|] + E[|V|]
have t^2 + 1 >= 2t
have E[U V] = E[U] E[V]
"""
ONE_STEP = "random X, Y in Real\nhave E[X]^2 <= E[X^2]\n"
CLASSIFIER = """set S
random X in S
random Y in {0, 1}
fix g : S -> {0, 1}
let eta(x) = P(Y = 1 | X = x)
let best(x) = 1{eta(x) >= 1/2}
let R(h) = P(h(X) != Y)
"""
THEOREMS = {
    "regret identity": "R(g) - R(best) = E[|2 eta(X) - 1| 1{g(X) != best(X)}]",
    "Bayes optimality": "R(best) <= R(g)",
}


def alone(function, *args):
    """In a new process on one core, so that nothing is remembered from one run to the next."""
    with get_context("fork").Pool(
        1, os.sched_setaffinity, (0, {min(os.sched_getaffinity(0))})
    ) as pool:
        return pool.apply(function, args)


def timed(function, *args):
    started = time.perf_counter()
    return function(*args), time.perf_counter() - started


@contextmanager
def patiently():
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    with suppress(TimeoutError):
        yield
    signal.alarm(0)


def as_sympy(term):
    """Node by node, since sympy would execute text."""
    import sympy

    if term.op is Op.NUMBER:
        return sympy.Rational(int(term.data.p), int(term.data.q))
    if term.op is Op.SYMBOL:
        whole = {"integer": True} if term.args[0].op is Op.RANGE else {}
        return sympy.Symbol(f"{term.data.text}{term.data.serial}", real=True, **whole)
    if term.op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT):
        x, body = map(as_sympy, opened(term))
        if term.op in (Op.DERIVATIVE, Op.LIMIT):
            point = as_sympy(term.args[0])
            is_limit = term.op is Op.LIMIT
            return (
                sympy.Limit(body, x, point)
                if is_limit
                else sympy.Subs(sympy.Derivative(body, x), x, point)
            )
        ends = term.args[:2] if term.op is Op.INTEGRAL else term.args[0].args
        return getattr(sympy, term.op.name.title())(body, (x, *map(as_sympy, ends)))
    args = [as_sympy(arg) for arg in term.args]
    special = {
        Op.PI: lambda: sympy.pi,
        Op.INFINITY: lambda: sympy.oo,
        Op.NEG: lambda a: -a,
        Op.DIV: lambda a, b: a / b,
        Op.XLOG: lambda a, b: a * sympy.log(b),
        Op.BINOM: sympy.binomial,
        Op.ARCTAN: sympy.atan,
        Op.CEIL: sympy.ceiling,
    }
    name = term.op.name
    function = special.get(term.op) or getattr(sympy, name.title(), None)
    return (function or getattr(sympy, name.lower()))(*args)


def by_simplify(claim):
    import sympy

    left, right = map(as_sympy, unfold(claim).args)
    started = time.perf_counter()
    are_equal = None
    with patiently():
        are_equal = sympy.simplify(left - right) == 0
    return are_equal, time.perf_counter() - started


def by_math_verify(left, right):
    from math_verify import parse, verify

    logging.disable()
    return timed(lambda: verify(parse(f"${left}$"), parse(f"${right}$")))


def pairs_by_peers(path):
    claims = [t.link.claim for t in outline(read_file(path)) if isinstance(t, Claim)]
    by_simplify(outline(read_text("fix t in Real\nhave sin(2t)/t = t"))[-1].link.claim)
    by_math_verify("t^2", "t t")
    return {
        "sympy.simplify": [by_simplify(claim) for claim in claims],
        "Math-Verify": [by_math_verify(*map(latex, claim.args)) for claim in claims],
    }


def pairs_by_us(path):
    check_text(WARM_UP)
    checker, reading = timed(lambda: FileChecker(read_file(path)))
    steps = [timed(checker.step, index) for index in range(len(checker))]
    answers = {"proved": True, "refuted": False}
    share = reading / len(steps)
    return [(answers.get(s.verdict.value), seconds + share) for s, seconds in steps if s]


def pairs(path):
    labels = re.findall(r"^have .*#.*\b(proved|refuted)\b", Path(path).read_text(), re.MULTILINE)
    results = {"proofcheck": alone(pairs_by_us, path), **alone(pairs_by_peers, path)}
    totals = {}
    for name, found in results.items():
        right = sum(a is (label == "proved") for (a, _), label in zip(found, labels, strict=True))
        totals[name] = sum(seconds for _, seconds in found)
        median = 1000 * statistics.median(seconds for _, seconds in found)
        times = f"median {median:.1f} ms, {totals[name]:.2f} s in all"
        print(f"pairs, {name}: {right} of {len(labels)} right, {times}")
    ours = totals.pop("proofcheck")
    print(f"pairs: {min(totals.values()) / ours:.1f} times as fast as the faster peer")


def equalities_by_math_verify(texts):
    by_math_verify("t^2", "t t")
    return [by_math_verify(*re.split(r"&?\s*=\s*&?", text, maxsplit=1)) for text in texts]


def pages(folder):
    output, ours = timed(run, *CHECK, "--format", "json", folder)
    steps = [step for file in json.loads(output)["files"] for step in file["steps"]]
    equalities = [step for step in steps if "=" in step["text"]]
    verdicts = Counter(step["verdict"] for step in equalities)
    decided = sum(verdicts[each] for each in ("proved", "verified", "refuted", "suspect"))
    theirs = alone(equalities_by_math_verify, [step["text"] for step in equalities])
    accepted, total = (sum(column) for column in zip(*theirs, strict=True))
    print(f"pages, proofcheck: {decided} of {len(equalities)} equalities decided, {ours:.1f} s")
    print(f"pages, Math-Verify: {accepted} accepted, {total:.1f} s")
    print(
        f"pages: {total / ours:.1f} times as fast, {decided / max(accepted, 1):.1f} times as many"
    )


def by_conditional_chances(points):
    """The marginal, each point's chance of label 1, and what is known of them."""
    import z3

    weights, etas = z3.RealVector("p", points), z3.RealVector("eta", points)
    ones = [p * eta for p, eta in zip(weights, etas, strict=True)]
    return weights, etas, ones, [z3.And(x >= 0, x <= 1) for x in (*weights, *etas)]


def by_joint_masses(points):
    """The same from the joint law, as conditioning is defined."""
    import z3

    ones, zeros = z3.RealVector("one", points), z3.RealVector("zero", points)
    weights = [one + zero for one, zero in zip(ones, zeros, strict=True)]
    etas = [one / p for one, p in zip(ones, weights, strict=True)]
    return weights, etas, ones, [*(x >= 0 for x in (*ones, *zeros)), *(p > 0 for p in weights)]


ENCODINGS = {"joint masses": by_joint_masses, "conditional chances": by_conditional_chances}


def on_four_points(name, encoding):
    import z3

    def decide(points):
        weights, etas, ones, known = ENCODINGS[encoding](points)
        rule, best = z3.BoolVector("g", points), [eta >= z3.Q(1, 2) for eta in etas]

        def risk(says):
            cases = zip(says, weights, ones, strict=True)
            return z3.Sum([z3.If(says_one, p - one, one) for says_one, p, one in cases])

        cases = zip(weights, rule, best, etas, strict=True)
        regret = z3.Sum([p * z3.If(g != b, z3.Abs(2 * eta - 1), 0) for p, g, b, eta in cases])
        gap = risk(rule) - risk(best)
        solver = z3.Tactic("qfnra-nlsat").solver()
        solver.set(timeout=1000 * PATIENCE)
        solver.add(z3.Sum(weights) == 1, *known)
        solver.add(gap != regret if name == "regret identity" else gap < 0)
        return str(solver.check())

    decide(1)
    return timed(decide, 4)


def for_every_law(name):
    check_text(WARM_UP)
    checker = FileChecker(read_text(f"{CLASSIFIER}have {THEOREMS[name]}"))
    return timed(lambda: checker.step(len(checker) - 1).verdict.value)


def quickest(function, *args):
    return min((alone(function, *args) for _ in range(3)), key=lambda result: result[1])


def theorems():
    for name in THEOREMS:
        verdict, ours = quickest(for_every_law, name)
        print(f"{name}: proofcheck {verdict} in {1000 * ours:.1f} ms")
        for encoding in ENCODINGS:
            answer, theirs = quickest(on_four_points, name, encoding)
            times = f"{answer} in {1000 * theirs:.0f} ms, {theirs / ours:.0f} times as long"
            print(f"{name}: z3 with {encoding} {times}")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def against_import(name, path):
    commands = ([sys.executable, "-c", "import sympy"], [*CHECK, str(path)])
    rounds = [[timed(run, *command)[1] for command in commands] for _ in range(REPEATS)]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{name}: {ours:.2f} s, against {theirs:.2f} s to import sympy: {ours / theirs:.2f} times"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", metavar="FILE", nargs="*", default=[])
    parser.add_argument("--pages", metavar="FOLDER", nargs="*", default=[])
    parser.add_argument("--sources", metavar="FOLDER", help="proofs to time as a whole command")
    options = parser.parse_args()
    for path in options.pairs:
        pairs(path)
    theorems()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.proof").write_text(ONE_STEP)
        against_import("start-up", Path(folder, "one.proof"))
    if options.sources:
        against_import("sources", options.sources)
    for folder in options.pages:
        pages(folder)


if __name__ == "__main__":
    main()
