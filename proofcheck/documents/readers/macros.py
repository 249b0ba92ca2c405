"""The author's macros, expanded as text. No TeX is run."""

import re
from dataclasses import dataclass

from proofcheck.documents import limits
from proofcheck.documents.readers.conditions import (
    SWITCH_VALUES,
    branch_taken,
    ifthen_truth,
    switch_truth,
)
from proofcheck.documents.readers.located import Located, joined
from proofcheck.documents.readers.parts import Problem

_COMMAND = re.compile(r"\\if0\b|\\AtBeginDocument\s*\{|\\(?:[A-Za-z]+|.)|[{}]", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\.|[^\s}])", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_DEFINERS = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator"
    r"|DeclarePairedDelimiter|[gex]?def|let)"
)
_OPENERS = ("{", r"\begin", r"\begingroup", r"\bgroup")
_CLOSERS = ("}", r"\end", r"\endgroup", r"\egroup")
_SETTING = re.compile(r"\\(\w+)(true|false)")
_DECIDED = {**SWITCH_VALUES, r"\if0": False}
# The switches of the packages ifthen and etoolbox.
_NAMED_SETTING = re.compile(
    r"\\(?:(?:new|provide|set)(?:boolean|bool|toggle)|(?:bool|toggle)(?P<said>true|false))"
    r"\s*\{(?P<name>\w+)\}(?:\s*\{(?P<value>true|false)\})?"
)
_CHOICES = (r"\ifthenelse", r"\ifbool", r"\iftoggle")
# One that a `\fi` ends, unlike `\iff` and `\ifthenelse{...}`.
_CONDITIONAL = re.compile(r"\\if(?!f\b)[A-Za-z]*(?![A-Za-z]|\s*\{)")
# These keep their usual meaning, however the author has them typeset.
_KEPT = re.compile(
    r"\\(?:(?:sub)*section|chapter|paragraph|item|label|eqref|begin|end|frac|left|right)"
)
_INDEPENDENCE = re.compile(r"\\(?:mathpalette|perp\s*(?:\\!|\\mkern[-\d.]+mu|\s)+\\perp)")


def argument_at(text: str, start: int) -> tuple[int, int, int] | None:
    """The start and end of the TeX argument there, inside any braces, and where the rest begins."""
    token = _TOKEN.match(text, start)
    if token is None:
        return None
    if token[1] != "{":
        return token.start(1), token.end(), token.end()
    depth = 1
    for brace in _BRACE.finditer(text, token.end(), token.end() + limits.MACRO_LENGTH):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return token.end(), brace.start(), brace.end()
    return None


@dataclass(frozen=True)
class _Macro:
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, if that is optional
    has_star: bool = False


class _RunawayError(Exception):
    pass


class Macros:
    def __init__(self, has_groups: bool = False) -> None:
        """In TeX a redefinition ends with its group. On a web page it does not."""
        self.problems: list[Problem] = []
        self._has_groups = has_groups
        # For each open group, the names that it has changed, from what and to what.
        self._groups: list[list[tuple[str, _Macro | None, _Macro]]] = []
        self._conditionals: list[bool] = []  # for each open one, whether it was decided
        self._choices = 0  # how many of `_CHOICES` are open
        self._known: dict[str, _Macro] = {}
        self._endless: set[_Macro] = set()  # so that each costs its room only once
        self._room = 0
        self._room_in_all = limits.MACROS_IN_ALL

    def expanded(self, text: Located, depth: int = 0) -> Located:
        """Definitions are learnt and taken out. A macro that never ends is left as it stands."""
        pieces, done = [], 0
        position = 0
        while command := _COMMAND.search(text.text, position):
            position = command.end()
            if _DEFINERS.fullmatch(command[0]):
                pieces.append(text[done : command.start()])
                done = position = self._learn(command, text.text)
            elif end := self._past_conditional(command):
                blank = text[command.start() : command.end()].standing_for(" ")
                pieces += [text[done : command.start()], blank]
                done = position = end
            elif command[0] in _CHOICES and (choice := self._choice(text, command, depth)):
                pieces += [text[done : command.start()], choice[0]]
                done = position = choice[1]
            elif command[0] in self._known and (use := self._use(text, command, depth)):
                pieces += [text[done : command.start()], use[0]]
                done = position = use[1]
            elif self._has_groups:
                self._follow_groups(command[0])
        return joined([*pieces, text[done:]]) if pieces else text

    def _follow_groups(self, word: str) -> None:
        if word in _OPENERS:
            self._groups.append([])
        elif word in _CLOSERS and self._groups:
            for name, old, new in reversed(self._groups.pop()):
                if self._known.get(name) is new:  # or it was set globally since
                    del self._known[name]
                    self._known.update({name: old} if old else {})

    def _define(self, name: str, macro: _Macro, is_global: bool) -> None:
        if self._groups and not is_global:
            self._groups[-1].append((name, self._known.get(name), macro))
        self._known[name] = macro
        self._endless.clear()

    def _body(self, name: str) -> str | None:
        return self._known[name].body if name in self._known else None

    def _truth(self, word: str) -> bool | None:
        """A switch is kept as a macro for `\\iftrue` or `\\iffalse`."""
        return _DECIDED.get(self._known[word].body if word in self._known else word)

    def _is_conditional(self, command: re.Match[str]) -> bool:
        is_unknown = command[0] not in self._known and _CONDITIONAL.match(
            command.string, command.start()
        )
        return bool(is_unknown) or self._truth(command[0]) is not None

    def _past_conditional(self, command: re.Match[str]) -> int | None:
        """Where the text goes on, if this sets a switch or belongs to a conditional that can be
        decided. Of any other conditional both branches are read."""
        word, end = command[0], command.end()
        if word == r"\newif" and (new := _TOKEN.match(command.string, end)):
            self._define(new[1], _Macro(r"\iffalse"), is_global=True)
            return new.end()
        if (said := _SETTING.fullmatch(word)) and self._truth(rf"\if{said[1]}") is not None:
            self._define(rf"\if{said[1]}", _Macro(rf"\if{said[2]}"), _is_global(command))
            return end
        if said := _NAMED_SETTING.match(command.string, command.start()):
            name, value = rf"\if{said['name']}", said["said"] or said["value"]
            if value or name not in self._known:
                self._define(name, _Macro(rf"\if{value or 'false'}"), is_global=not value)
            return said.end()
        if word == r"\fi":
            return end if self._conditionals and self._conditionals.pop() else None
        if word in (r"\else", r"\or") and self._conditionals[-1:] == [True]:
            self._conditionals.pop()
            return self._past_branches(command.string, end, None)
        if not self._is_conditional(command):
            return None
        taken = self._branch_taken(command)
        if taken and taken[0]:
            return self._past_branches(command.string, taken[1], taken[0])
        self._conditionals.append(taken is not None)
        return taken[1] if taken else None

    def _branch_taken(self, command: re.Match[str]) -> tuple[int, int] | None:
        word, end = command[0], command.end()
        if word == r"\if0":  # it may compare 0 with a switch, or only hide what follows
            word, end = r"\if", end - 1
        truth = self._truth(command[0])
        taken = branch_taken(word, command.string, end, self._body)
        return taken or (None if truth is None else (int(not truth), command.end()))

    def _past_branches(self, text: str, start: int, count: int | None) -> int:
        """Past that many, or all that are left."""
        depth = passed = 0
        for command in _COMMAND.finditer(text, start):
            if not depth:
                passed += command[0] == r"\or"
                if command[0] == r"\fi":
                    return command.end()
                if count and (passed == count or command[0] == r"\else"):
                    self._conditionals.append(True)
                    return command.end()
            depth += self._is_conditional(command) - (command[0] == r"\fi")
        return len(text)

    def _choice(self, text: Located, name: re.Match[str], depth: int) -> tuple[Located, int] | None:
        """The argument that `\\ifthenelse` or its kin comes to, and where the rest begins."""
        arguments, position = list[Located](), name.end()
        while len(arguments) < 3 and (found := argument_at(text.text, position)):
            arguments.append(text[found[0] : found[1]])
            position = found[2]
        if len(arguments) < 3 or self._choices > limits.MACRO_DEPTH:
            return None
        truth_of = ifthen_truth if name[0] == r"\ifthenelse" else switch_truth
        truth = truth_of(arguments[0].text, self._body)
        if truth is None:
            return None
        self._choices += 1
        try:
            return self.expanded(arguments[1 if truth else 2], depth), position
        finally:
            self._choices -= 1

    def _use(self, text: Located, name: re.Match[str], depth: int) -> tuple[Located, int] | None:
        if depth == 0:
            self._room = min(limits.MACRO_LENGTH, self._room_in_all)
        macro = self._known[name[0]]
        try:
            if macro in self._endless:
                raise _RunawayError
            use = _substituted(macro, text, name)
            if use is None:
                return None
            self._room -= len(use[0].text)
            self._room_in_all -= len(use[0].text)
            if depth > limits.MACRO_DEPTH or self._room < 0:
                raise _RunawayError
            return self.expanded(use[0], depth + 1), use[1]
        except _RunawayError:
            if depth:
                raise
            if not macro.parameters or name[0] in _COMMAND.findall(macro.body):
                self._endless.add(macro)
            message = f"the macro `{name[0]}` is recursive, or expands to too much"
            self.problems.append(Problem(text[name.start() : name.end()], message))
            return text[name.start() : name.end()].standing_for(r"\unexpandable "), name.end()

    def _learn(self, command: re.Match[str], text: str) -> int:
        """Returns where the definition ends."""
        definer, position = command[0], command.end()
        position += text.startswith("*", position)
        found = argument_at(text, position)
        if found is None:
            return position
        name, position = text[found[0] : found[1]].strip(), found[2]
        count, default = 0, None
        if definer.endswith("def") and (marks := re.compile(r"(?:#\d)*").match(text, position)):
            count, position = len(marks[0]) // 2, marks.end()
        elif definer == r"\let" and (sign := re.compile(r"\s*=").match(text, position)):
            position = sign.end()
        elif (option := _OPTION.match(text, position)) and option[1].strip().isdecimal():
            count, position = min(9, int(option[1].strip()[:2])), option.end()
            if option := _OPTION.match(text, position):
                default, position = option[1], option.end()
        if (found := argument_at(text, position)) is None:
            return position
        macro, position = _Macro(text[found[0] : found[1]], count, default), found[2]
        if definer == r"\DeclareMathOperator":
            macro = _Macro(rf"\operatorname{{{macro.body}}}")
        elif definer == r"\DeclarePairedDelimiter" and (closer := argument_at(text, position)):
            body = rf"\left{macro.body} #2 \right{text[closer[0] : closer[1]]}"
            macro, position = _Macro(body, 2, "", has_star=True), closer[2]
        elif definer == r"\let":
            macro = self._known.get(macro.body, macro)
        elif r"\perp" in macro.body and _INDEPENDENCE.search(macro.body):
            macro = _Macro(r"\perp")
        is_new = definer != r"\providecommand" or name not in self._known
        if is_new and not _KEPT.fullmatch(name) and macro.body != r"\relax":
            # Braces round a first definition are as often a test for whether it is needed.
            is_first = name not in self._known and definer.startswith((r"\new", r"\prov", r"\Decl"))
            self._define(name, macro, is_first or _is_global(command))
        return position


def _is_global(command: re.Match[str]) -> bool:
    before = command.string[max(command.start() - 10, 0) : command.start()]
    return command[0] in (r"\gdef", r"\xdef") or before.rstrip().endswith(r"\global")


def _substituted(macro: _Macro, text: Located, name: re.Match[str]) -> tuple[Located, int] | None:
    position = name.end() + (macro.has_star and text.text.startswith("*", name.end()))
    arguments = []
    if macro.default is not None:
        option = _OPTION.match(text.text, position)
        if option:
            arguments.append(text[option.start(1) : option.end(1)])
            position = option.end()
        else:
            arguments.append(text[name.start() : name.end()].standing_for(macro.default))
    while len(arguments) < macro.parameters:
        if (found := argument_at(text.text, position)) is None:
            return None
        arguments.append(text[found[0] : found[1]])
        position = found[2]
    call = text[name.start() : position]
    pieces: list[Located] = []
    for place, piece in enumerate(re.split(r"#([1-9])", macro.body)):
        is_argument = place % 2 and int(piece) <= len(arguments)
        pieces.append(arguments[int(piece) - 1] if is_argument else call.standing_for(piece))
        if re.search(r"\\[A-Za-z]+$", pieces[-1].text):  # or it would run into a following letter
            pieces.append(call.standing_for(" "))
    return joined(pieces), position
