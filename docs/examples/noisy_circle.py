"""How often does a worse classifier beat the best one on a sample?

    python noisy_circle.py [--trials N] [--plot FILE]

It needs the `examples` extra. The model and two of the rules are in noisy_circle.proof.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.naive_bayes import GaussianNB

import proofcheck

MODEL = Path(__file__).with_suffix(".proof")
SIZES = (30, 100, 300, 1000)
RULES = {"bayes": "Bayes rule", "circle": "circle", "learnt": "GaussianNB"}
COLOURS = ListedColormap(["#dd7418", "#2f7fe0"])


def exact_chances_of_a_win():
    """For each size, the chance that the circle makes fewer errors than the Bayes rule.

    Each point moves the circle's lead by -1, 0 or 1, so the lead's law is a convolution.
    """
    behind, ahead = (
        float(proofcheck.evaluate(MODEL, f"P({right}(U, V) = Y, {wrong}(U, V) != Y)"))
        for right, wrong in [("bayes", "circle"), ("circle", "bayes")]
    )
    law, chances = np.ones(1), {}
    for size in range(1, max(SIZES) + 1):
        law = np.convolve(law, [behind, 1 - behind - ahead, ahead])
        chances[size] = law[size + 1 :].sum()
    return chances


def shares_of_wins(size, trials):
    """Of the circle, and of GaussianNB when it is fitted to the very sample that judges it."""
    wanted = "U", "V", "Y", "bayes(U, V)", "circle(U, V)"
    columns = proofcheck.sample(MODEL, *wanted, samples=size * trials, seed=size)
    u, v, labels, bayes, circle = (column.reshape(trials, size) for column in columns)
    points = np.stack([u, v], axis=-1)
    learnt = [GaussianNB().fit(x, y).predict(x) for x, y in zip(points, labels, strict=True)]
    fewest = (bayes != labels).sum(axis=1)
    return [np.mean((guesses != labels).sum(axis=1) < fewest) for guesses in (circle, learnt)]


def draw_regions(axes, rule, functions, training):
    """The rule's answers at the model's own outcomes show its regions."""
    wanted = "U", "V", f"{rule}(U, V)"
    u, v, answers = proofcheck.sample(MODEL, *wanted, samples=15_000, functions=functions)
    axes.tricontourf(u, v, answers, levels=[-0.5, 0.5, 1.5], cmap=COLOURS, alpha=0.25)
    axes.tricontour(u, v, answers, levels=[0.5], colors="black", linewidths=1)
    axes.scatter(training[0], training[1], c=training[2], cmap=COLOURS, s=2)
    axes.set(xlim=(-2.5, 2.5), ylim=(-2.5, 2.5), aspect="equal")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=1000, help="samples of each size")
    parser.add_argument("--plot", default="noisy_circle.png")
    options = parser.parse_args()

    training = proofcheck.sample(MODEL, "U", "V", "Y", samples=1000, seed=1)
    fitted = GaussianNB().fit(np.column_stack(training[:2]), training[2])
    functions = {"learnt": lambda u, v: fitted.predict(np.column_stack([u, v]))}

    figure = Figure(figsize=(14, 3.7), layout="constrained")
    *maps, wins = figure.subplots(1, 4)
    print("rule        exact risk  estimate  95% interval")
    for axes, (rule, title) in zip(maps, RULES.items(), strict=True):
        risk = proofcheck.simulate(MODEL, f"risk({rule})", functions=functions)
        exact, found = f"{risk.exact.number:.4f}" if risk.exact else "", risk.estimate
        print(f"{title:<12}{exact:<12}{found.value:<10.4f}[{found.low:.4f}, {found.high:.4f}]")
        draw_regions(axes, rule, functions, training)
        axes.set_title(f"{title}: risk {exact or f'about {found.value:.3f}'}")

    chances = exact_chances_of_a_win()
    shares = np.array([shares_of_wins(size, options.trials) for size in SIZES])
    print(f"\nHow often a rule makes fewer errors than the Bayes rule, in {options.trials} samples")
    print("size  circle, exact  circle  GaussianNB")
    for size, (circle, learnt) in zip(SIZES, shares, strict=True):
        print(f"{size:<6}{chances[size]:<15.5f}{circle:<8.3f}{learnt:.3f}")

    wins.plot(chances.keys(), chances.values(), label="circle, exact")
    wins.plot(SIZES, shares[:, 0], "o", color="C0", label="circle, sampled")
    wins.plot(SIZES, shares[:, 1], "s--", label="GaussianNB, sampled")
    wins.set(xscale="log", xlim=(10, 1200), xlabel="sample size", title="Beats the Bayes rule")
    wins.legend()
    figure.savefig(options.plot, dpi=110)


if __name__ == "__main__":
    main()
