"""How long the explorer takes to answer, from the event in the browser to the next frame.

    python benchmarks/explorer.py [--edits N]

The file is two of the library's, just over a hundred steps. It is opened with some steps broken.
Each is mended, and then broken in another way, so that no timed edit gives a line that the server
has seen. Sliders are moved on the same steps.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from proofcheck.language.reader import read_text
from proofcheck.language.statements import Have
from proofcheck.language.walking import statements_in
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Sort

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from explorer_page import chromium, explorer, wait_until_checked  # noqa: E402

FILES = ("regret.proof", "inequalities.proof")
SLIPS = {Op.EQ: "+", Op.GE: "+", Op.LE: "-"}
MOVES_PER_STEP = 5

# Does something, waits until `isShown()`, and gives the milliseconds to the frame after that.
TIMED = """
const timed = (act, isShown) => new Promise((resolve) => {
  const start = performance.now();
  act();
  const observer = new MutationObserver(() => {
    if (!isShown()) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  observer.observe(document.body, { subtree: true, attributes: true, childList: true });
});
"""
EDIT = f"""async ([line, start, end, typed]) => {{ {TIMED}
  const area = document.getElementById("text");
  const offset = area.value.split("\\n").slice(0, line - 1).join("\\n").length + 1;
  area.focus();
  area.setSelectionRange(offset + start, offset + end);
  await new Promise((resolve) => setTimeout(resolve, 400));
  const verdict = () => document.getElementById("coloured").children[line - 1].className;
  const took = await timed(
    () => document.execCommand(typed ? "insertText" : "delete", false, typed),
    () => !document.body.classList.contains("unchecked") && verdict() !== "pending");
  return [took, verdict()];
}}"""
SLIDE = f"""async ([which, share]) => {{ {TIMED}
  const sliders = document.querySelectorAll("#dials tr:not(.held) [type=range]");
  const slider = sliders[Math.floor(which * sliders.length)];
  if (!slider) return null;
  const stops = Number(slider.max) + 1;
  slider.focus();
  slider.value = (Number(slider.value) + 1 + Math.floor(share * (stops - 1))) % stops;
  return timed(
    () => slider.dispatchEvent(new Event("input", {{ bubbles: true }})),
    () => document.getElementById("values").ariaBusy === "false");
}}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edits", type=int, default=25, help="steps to mend and to break")
    count, random = parser.parse_args().edits, Random(0)
    text = "".join((ROOT / "proofs" / name).read_text(encoding="utf-8") for name in FILES)
    chains = (s.links for s in _steps(read_text(text).body) if all(map(_is_editable, s.links)))
    links = [random.choice(chain) for chain in random.sample(list(chains), count)]
    lines = text.split("\n")
    for link in links:
        line, end = link.span.end_line - 1, link.span.end_column - 1
        lines[line] = lines[line][:end] + _slip(link, 2) + lines[line][end:]
    with TemporaryDirectory() as folder:
        path = Path(folder, "hundred.proof")
        path.write_text("\n".join(lines), encoding="utf-8")
        with explorer(path) as (_, address), chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(address)
            wait_until_checked(page, 300)
            print(f"{page.locator('#proof .step').count()} steps")
            mends = [_edit(page, link, len(_slip(link, 2)), "") for link in links]
            slides = [took for link in links for took in _slides(page, link, random)]
            page.click("#tab-why")
            breaks = []
            for link in links:
                breaks.append(_edit(page, link, 0, _slip(link, 3)))
                _edit(page, link, len(_slip(link, 3)), "")
    for name, edits in (("mending", mends), ("breaking", breaks), ("all edits", mends + breaks)):
        verdicts = Counter(verdict for _, verdict in edits)
        _report(name, [took for took, _ in edits], dict(verdicts))
    _report("sliders", slides, "")


def _steps(body):
    """Each `have` that nothing cites, so that one broken step does not spoil another's mend."""
    return (s for s in statements_in(body) if isinstance(s, Have) and s.label is None)


def _is_editable(link):
    return link.claim.op in SLIPS and link.claim.args[1].sort is Sort.VALUE


def _slip(link, size):
    return f" {SLIPS[link.claim.op]} 1/{size}"


def _edit(page, link, deleted, typed):
    end = link.span.end_column - 1
    answer = page.evaluate(EDIT, [link.span.end_line, end, end + deleted, typed])
    wait_until_checked(page, 300)
    return answer


def _slides(page, link, random):
    page.click(f"#L{link.sign.line}-{link.sign.column}")
    page.click("#tab-instance")
    page.wait_for_selector("#values[aria-busy=false]:not(.stale)")
    moves = (
        page.evaluate(SLIDE, [random.random(), random.random()]) for _ in range(MOVES_PER_STEP)
    )
    return [took for took in moves if took is not None]


def _report(name, times, remark):
    slow = quantiles(times, n=10)[-1]
    print(f"{name:10} {len(times):4}  median {median(times):4.0f} ms  90% {slow:5.0f} ms  {remark}")


if __name__ == "__main__":
    main()
