"""Notes and proof files as pytest tests, one for each file. It is off until it is asked for.

pytest loads this module in every project, so the rest of proofcheck is imported only then.
"""

import pytest

_HELP = "check proof files and notes with proofcheck"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("proofcheck").addoption("--proofcheck", action="store_true", help=_HELP)
    parser.addini("proofcheck", _HELP, type="bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("proofcheck") or config.getini("proofcheck"):
        from proofcheck.pytest_plugin.collecting import Plugin

        config.addinivalue_line("markers", "proofcheck: a file that proofcheck checks")
        config.pluginmanager.register(Plugin(config))
