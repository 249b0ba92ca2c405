"""What the worker asks of z3. It is text in and text out, so the worker needs no terms."""

from functools import cache
from typing import Any


def load_z3() -> None:
    _shared_context()


def run_script(script: str, glance: str, check: str, asked: list[str]) -> tuple[str, list[str]]:
    """The status, and the values asked for.

    A new context costs several times what an easy question does, so those are answered in a shared
    one. What came before can sway z3's count of work there, so only a new one may give up.
    """
    from z3 import z3core

    if glance:
        commands = f"(push){script}{glance}(pop)"
        status = z3core.Z3_eval_smtlib2_string(_shared_context(), commands).strip()
        if status != "unknown":
            return status, []
    context = _new_context()

    def run(commands: str) -> str:
        return str(z3core.Z3_eval_smtlib2_string(context, commands)).strip()

    def value(text: str) -> str:
        found = run(f"(eval {text} :completion true)")
        if "root-obj" in found:
            run("(set-option :pp.decimal true)(set-option :pp.decimal_precision 30)")
            found = run(f"(eval {text} :completion true)")
            run("(set-option :pp.decimal false)")
        return found

    status = run(script + check)
    texts = [value(text) for text in asked] if status == "sat" else []
    z3core.Z3_del_context(context)
    return status, texts


def _new_context() -> Any:
    from z3 import z3core

    settings = z3core.Z3_mk_config()
    context = z3core.Z3_mk_context(settings)
    z3core.Z3_del_config(settings)
    return context


_shared_context = cache(_new_context)
