"""Items as terms. Each name gets a symbol for its role, and the proof language does the rest."""

from collections.abc import Sequence

from proofcheck.documents.notation.applications import as_application, as_operator
from proofcheck.documents.notation.extents import ends_of, range_of
from proofcheck.documents.notation.items import (
    Group,
    Item,
    Name,
    everything,
    names_in,
    sole_name,
    split,
    token,
)
from proofcheck.documents.notation.lexicon import MATRICES, Lexicon, bracketed, refusal, word
from proofcheck.documents.notation.matrices import is_matrix_notation, number_at
from proofcheck.documents.notation.operators import (
    BARS,
    RANGING,
    is_bare_operator,
    is_d,
    operator_of,
    scripts_after,
)
from proofcheck.documents.notation.shorthand import (
    has_mixed_number,
    has_slashed_product,
    with_dots_summed,
    with_products_closed,
)
from proofcheck.documents.notation.tidying import CONVOLUTION, PERCENT, WORDS
from proofcheck.documents.notation.vocabulary import Role
from proofcheck.language.context import Work
from proofcheck.language.expressions import Elaborator
from proofcheck.language.parser import parse_statement
from proofcheck.language.scope import Serials
from proofcheck.language.syntax import Node
from proofcheck.terms.build import REAL, make
from proofcheck.terms.ops import Op
from proofcheck.terms.term import Kind, Term

_LAWS = {"Bet": "Beta", "Gam": "Gamma", "Poiss": "Poisson", "Norm": "Normal", "Be": "Beta"}
_ORDERS = ("O", "o", r"\mathcal{O}", "Theta", "O_p", "o_p", "O_P", "o_P")


class Translator(Lexicon):
    """Reads one relation of a clause."""

    def parsed(self, items: Sequence[Item]) -> tuple[Node, Elaborator]:
        """The phrase, and the context in which to read it. Raises ReadError."""
        formulas = parse_statement(token("ASSUME", "the start"), self.level(items)).parts[1]
        if len(formulas.parts) > 1:
            raise refusal("a list stands where one value was expected")
        sets = [m for m in self.meanings.values() if m.data.kind is Kind.FINITE_SET]
        scope = self.declared.declaring(self.meanings).assuming(
            make(Op.SUBSET, each, REAL) for each in sets
        )
        return formulas.parts[0], Elaborator(
            scope,
            Work(Serials(), integrated=[*(self.variables.varied or self.vocabulary.integrated)]),
        )

    def term(self, items: Sequence[Item]) -> Term:
        node, context = self.parsed(items)
        return context.term(node)

    def level(self, items: Sequence[Item]) -> list[Node]:
        level, is_guess = with_products_closed(with_dots_summed(items))
        self.has_unknowns |= is_guess
        found: list[Node] = []
        place = 0
        while place < len(level):
            item, place = level[place], place + 1
            if not self.is_averaging and (after := number_at(level, place - 1, self.vocabulary)):
                found += self.unknown(level[place - 1 : after])
                place = after
            elif self._is_lone_differential(level, place - 1):
                raise refusal("a differential outside an integral or a derivative is not checked")
            elif is_matrix_notation(level, place - 1):
                raise refusal(MATRICES)
            elif is_bare_operator(level, place - 1) and not self.declared.own(item.text):
                raise refusal(f"it is unclear what `{item.text}` applies to: use brackets")
            elif self._is_other_e(level, place - 1):
                raise refusal("`e` is a variable here, but may also be the base of a power")
            elif item.text in (*RANGING, r"\int") and isinstance(item, Node):
                scripts, end = scripts_after(level, place - 1)
                read = ends_of if item.text == r"\int" else range_of
                found += [item, *read(self, item, scripts, level[end:])]
                place = end
            elif item.text == PERCENT and found and found[-1].kind == "NUMBER":
                found[-1:] = bracketed(
                    "()", [found[-1], token("TIMES", "/"), token("NUMBER", "100")]
                )
            elif (
                isinstance(item, Name)
                and place > 1
                and id(level[place - 2]) in self.variables.differentials
                and item.letter == "P"
                and item.subscript
            ):
                found += [
                    word("P"),
                    token("MARK", "_"),
                    *self.level([*item.subscript, *([item.call] if item.call else [])]),
                ]
            elif (
                item.text == "~" and isinstance(law := sole_name(level[place:]), Name) and law.call
            ):
                stem = _LAWS.get(law.text, law.text)
                return [*found, token("RELATION", "~"), word(stem), *self._item(law.call)]
            elif isinstance(item, Group) and found[-1:] and found[-1].text in (r"\log", r"\ln"):
                opener, *rest = self._item(item)
                found += [opener._replace(spaced=True), *rest]  # so `\log(a)^2` is refused
            elif has_mixed_number(level, place - 1):
                raise refusal("a number before a fraction could be a product or a mixed number")
            elif has_slashed_product(level, place - 1):
                raise refusal("the name after this fraction could stand above or below its line")
            else:
                found += self._item(item)
        return found

    def _is_other_e(self, level: Sequence[Item], place: int) -> bool:
        is_base = [item.text for item in level[place : place + 2]] == ["e", "^"]
        exponent = level[place + 2 : place + 3]
        return is_base and "e" in self.vocabulary.variables and any(names_in(exponent))

    def _is_lone_differential(self, level: Sequence[Item], place: int) -> bool:
        sign, following = level[place], [item.text for item in level[place + 1 : place + 2]]
        if not isinstance(sign, Name) or not is_d(sign) or id(sign) in self.variables.differentials:
            return False
        is_whole_side = bool(following) and [sign, level[place + 1]] in split(level, "=")
        return (
            is_whole_side
            or sign.is_upright
            or any(text in self.vocabulary.integrated for text in following)
        )

    def _item(self, item: Item) -> list[Node]:
        if isinstance(item, Name):
            return self._name(item)
        if isinstance(item, Node):
            if item.text == WORDS:
                raise refusal("it has words among its symbols")
            if item.text == CONVOLUTION:
                raise refusal("a convolution is not checked")
            return [] if item.kind == "LAYOUT" else [item._replace(spaced=item.text == "!=")]
        items = item.items
        if (
            item.text == r"\{\}"
            and len(items) > 2
            and items[1].text in (":", *BARS)
            and isinstance(items[0], Name)
        ):
            domain = [
                token("RELATION", "in"),
                *self.values_of(items[0], finite=False),
                token("COLON", ":"),
            ]
            return [
                item.opener,
                word(items[0].text),
                *domain,
                *self.level(items[2:]),
                item.closer,
            ]
        return [item.opener._replace(spaced=False), *self.level(items), item.closer]

    def _varies_with_its_subscript(self, name: Name) -> bool:
        """As `B_t` does under `dt`, though it is of no family. The x of `m_x` is only a label."""
        variables = self.variables.bound - {"x", "y", "z"}
        if name.text in self.variables.bound or self.vocabulary.is_member(name):
            return False
        return any(item.text in variables for item in everything(name.subscript))

    def _name(self, name: Name) -> list[Node]:
        if id(name) in self.variables.differentials:
            return [word("d"), *(self._item(name.call) if name.call else ())]
        if nodes := self.as_declared(name):
            return nodes
        if (operator := operator_of(name)) and not self.vocabulary.is_own(name):
            return as_operator(self, operator, name)
        if (name.text in _ORDERS and name.call) or name.stem.rstrip(".") in ("const", "constant"):
            raise refusal("orders of magnitude and unnamed constants are not checked")
        if self.vocabulary.role(name) is Role.COMPLEX and name.text not in self.variables.bound:
            raise refusal("complex numbers are not checked")
        if self._varies_with_its_subscript(name):
            if self.vocabulary.role(name) is not None:
                raise refusal(f"it is unclear how `{name.text}` varies with its subscript")
            return self.unknown([name])
        if self.vocabulary.is_applied(name, self.variables.clause):
            return as_application(self, name)
        factor = self._item(name.call) if name.call else []
        is_constant = name.text in ("e", "pi") and name.text not in self.vocabulary.variables
        if is_constant or (name.text == "Omega" and self.vocabulary.role(name) is not Role.MATRIX):
            return [word(name.text), *factor]
        if self.vocabulary.role(name) is Role.MATRIX and name.text not in self.variables.varied:
            raise refusal(MATRICES)
        if self.vocabulary.role(name) is Role.ABSTRACT and name.text not in self.variables.bound:
            raise refusal("the algebra of sets, groups and operators is not checked")
        return [*self.value(name), *factor]
