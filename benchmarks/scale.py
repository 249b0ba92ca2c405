"""Time each interface on a usual input and on one ten times as large, with no result cache.

Usage: python benchmarks/scale.py [WORD...]

Each row is a whole command, start-up included. The memory is that of its largest process. With
words, only the rows whose names hold one of them are run.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "proofcheck"]
CHECK = [*COMMAND, "check", "--no-cache"]
NAMES = "fix a, b in Real\nrandom X, Y in Real\n"


def claim(k):
    """All different, of four kinds. One in 25 is false."""
    slip = k % 25 == 0
    return (
        f"(a + {k})^2 = a^2 + {2 * k} a + {k * k + slip}",
        f"E[{k} X + Y] = {k + slip} E[X] + E[Y]",
        f"Var({k} X) = {k * k + slip} Var(X)",
        f"a^2 + {k * k} b^2 >= {2 * k + slip} a b",
    )[k % 4]


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def steps(size):
    return saved("steps.proof", NAMES + "".join(f"have {claim(k + 2)}\n" for k in range(size)))


def hypotheses(size):
    names = ", ".join(f"X{k}" for k in range(size + 1))
    chain = "".join(f"assume E[X{k}] <= E[X{k + 1}]\n" for k in range(size))
    near = "".join(f"have E[X{k}] <= E[X{k + 2}]\n" for k in range(10))
    far = f"have E[X0] <= E[X{size}]\nhave E[X0] < E[X{size}]\n"
    return saved("hypotheses.proof", f"random {names} in Real\n{chain}{near}{far}")


def long_sum(size):
    terms = [f"{k} X_{{{k}}}" for k in range(1, size + 1)]
    means = " + ".join(f"E[{term}]" for term in reversed(terms))
    return saved("sum.proof", f"random X : Nat -> Real\nhave E[{' + '.join(terms)}] = {means}\n")


def pages(size):
    for k in range(2, size + 2):
        square = f"(x + {k})^2 = (x + {k})(x + {k}) = x^2 + {2 * k} x + {k * k + (k % 25 == 0)}"
        moments = rf"\mathbb{{E}}[{k} X + 1] = {k} \mathbb{{E}}[X] + 1"
        text = f"# Page {k}\n\nExpanding,\n\n$$ {square} $$\n\n"
        saved(f"pages/{k}.md", f"{text}Let $X$ be a random variable. Then ${moments}$.\n")
    return "pages"


def problem(k):
    return f"theorem q{k}: Var(X + {k} Y) = Var(X) + {k * k} Var(Y) + {2 * k} Cov(X, Y)\n"


def assignment(size):
    return saved("assignment.proof", NAMES + "".join(map(problem, range(2, size + 2))))


def submissions(size):
    """Each has a step of its own, since a step that students share is checked once."""
    for k in range(2, size + 2):
        aside = f"have E[{k} X + Y] = {k} E[X] + E[Y]"
        ending = f"have {problem(2).split(': ')[1]}"
        saved(f"class/{k}.proof", f"{problem(2)}proof\n{aside}\n{ending}qed\n")
    return [assignment(1), "class"]


def model():
    return saved(
        "model.proof", "random X ~ Normal(0, 1)\nrandom Y in Real\nassume Y | X ~ Normal(X, 1)\n"
    )


def through_python(size):
    return [
        sys.executable,
        "-c",
        "import proofcheck, sys; proofcheck.check(sys.argv[1])",
        steps(size),
    ]


def in_format(name):
    return lambda size: [*CHECK, "--format", name, steps(size)]


ROWS = {
    **{f"steps, {name}": (5000, in_format(name)) for name in ("text", "json", "html")},
    **{f"steps, {name}": (5000, in_format(name)) for name in ("github", "junit", "sarif")},
    "steps, from Python": (5000, through_python),
    "hypotheses": (200, lambda size: [*CHECK, hypotheses(size)]),
    "terms of a sum": (1000, lambda size: [*CHECK, long_sum(size)]),
    "pages": (2000, lambda size: [*CHECK, pages(size)]),
    "submissions to grade": (3000, lambda size: [*COMMAND, "grade", *submissions(size)]),
    "theorems to derive": (100, lambda size: [*COMMAND, "derive", assignment(size)]),
    "samples to simulate": (
        10_000_000,
        lambda size: [*COMMAND, "simulate", "-n", str(size), model(), "E[X Y]"],
    ),
}


def measured(command_for, size):
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        command = command_for(size)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"could not run: {' '.join(command)}")
    return seconds, usage.ru_maxrss / 1024


def main(words):
    for name, (size, command_for) in ROWS.items():
        if not words or any(word in name for word in words):
            sizes = (size // 10, size)
            runs = ((each, *measured(command_for, each)) for each in sizes)
            cells = (f"{each:>10,}: {time:5.1f} s {memory:4.0f} MB" for each, time, memory in runs)
            print(f"{name:21}", *cells, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
