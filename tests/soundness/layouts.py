"""A statement set out as a proof file, with what each of its steps has to mean."""

from dataclasses import dataclass, replace

from soundness.statements import Statement
from soundness.trees import RELATIONS, name, subtrees

LAYOUTS = ("have", "suppose", "cases", "proof", "lemma", "theorem")


@dataclass(frozen=True)
class Case:
    family: str
    edit: str  # "none" if it is true by construction
    statement: Statement
    layout: str = "have"
    original: Statement | None = None  # before the edit, or for "theorem" before terms were put in
    condition: tuple | None = None  # on which "cases" splits
    bystanders: tuple = ()  # lines about other names


class Sheet:
    """`meanings` maps the number of each line that has a step to its statement."""

    def __init__(self, case, printer):
        self._print, self._case = printer, case
        self.lines, self.meanings = list(case.bystanders), {}
        getattr(self, f"_{case.layout}")(case.statement)

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def _have(self, statement):
        self._context(statement)
        self._step("have", statement)

    def _suppose(self, statement):
        """What was shown under a supposition is then claimed without it."""
        *kept, supposed = statement.hypotheses
        bare = replace(statement, hypotheses=tuple(kept))
        self._context(bare, supposed)
        self.lines.append(f"suppose {self._print(supposed)}")
        self._step("have", replace(bare, suppositions=(supposed,)))
        self.lines.append("end")
        self._step("have", replace(bare, reasons=()))

    def _cases(self, statement):
        condition = self._case.condition
        self._context(statement, condition)
        self.lines.append("cases")
        for supposed in (condition, ("not", condition)):
            self.lines.append(f"case {self._print(supposed)}")
            self._step("have", replace(statement, suppositions=(supposed,)))
        self.lines.append("end")
        self._step("hence", replace(statement, reasons=()))

    def _proof(self, statement):
        """The proof may assume what the edit took away, which must not help the theorem."""
        added = [h for h in self._case.original.hypotheses if h not in statement.hypotheses]
        self._context(statement, *added)
        self._step("theorem goal:", replace(statement, reasons=()))
        self.lines += ["proof", *(f"assume {self._print(hypothesis)}" for hypothesis in added)]
        self._step("have", replace(statement, hypotheses=(*statement.hypotheses, *added)))
        self.lines.append("qed")
        self.meanings[len(self.lines)] = statement

    def _lemma(self, statement):
        """The claim as it was before the edit comes first, and is cited."""
        lemma = replace(statement, claim=self._case.original.claim)
        self._context(statement, lemma.claim)
        self._step("have", lemma)
        self._step("hence", statement)

    def _theorem(self, statement):
        self.lines.append("section")
        self._context(self._case.original)
        self._step("theorem known:", replace(self._case.original, reasons=()), is_judged=False)
        self.lines.append("end")
        self._have(replace(statement, reasons=("known",)))

    def _context(self, statement, *others):
        show = self._print
        for text, declared in statement.declarations(*others).items():
            arguments = ", ".join(map(show, declared.arguments))
            line = f"{declared.kind} {show(name(text))}{f' : {arguments}' if arguments else ''}"
            if declared.domain:
                line += f" {'->' if arguments else 'in'} {show(declared.domain)}"
            self.lines.append(line)
        for defined, parameters, body in statement.definitions:
            brackets = f"({show.listed(map(name, parameters))})" if parameters else ""
            self.lines.append(f"let {show(name(defined))}{brackets} = {show(body)}")
        self.lines += (f"assume {show(hypothesis)}" for hypothesis in statement.hypotheses)

    def _step(self, keyword, statement, is_judged=True):
        """Each link of a chain has a line of its own."""
        by = f"  by {', '.join(statement.reasons)}" if statement.reasons else ""
        is_chain = statement.claim[0] == "chain"
        links = statement.claim[1:] if is_chain else [statement.claim]
        for place, link in enumerate(links):
            text = self._print(link)
            if place:
                text = text.removeprefix(self._print(link[1], self._print.SIDE))
            self.lines.append(f"{'   ' if place else keyword + ' '}{text}{by}")
            known = (*(earlier[1] for earlier in links[: place + 1]), links[-1][-1])
            meaning = replace(statement, claim=link, presupposed=known if is_chain else None)
            if is_judged:
                self.meanings[len(self.lines)] = meaning


def suits(layout, statement, original):
    """Whether the layout can be used, with no doubt about what its steps mean."""
    is_chain = "chain" in (statement.claim[0], original.claim[0])
    if layout == "suppose":
        last = statement.hypotheses[-1:]
        return bool(last) and last[0][0] in RELATIONS and not is_chain
    if layout == "proof":
        return not is_chain and not any(p[0] == "dist" for t in original.trees for p in subtrees(t))
    if layout == "lemma":
        return original.claim != statement.claim and not is_chain
    return layout != "cases" or not is_chain
