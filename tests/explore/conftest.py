import pytest

from proofcheck.checking.tasks import Claim
from proofcheck.explore.instances.setting import Setting
from proofcheck.explore.outlines import Outlines


@pytest.fixture(scope="session")
def step_of():
    """The outline of a text, and the last claim on a line of it: by default, of the whole."""
    outlines = Outlines()

    def find(text, line=None):
        outline = outlines.read(text, "<text>")
        claims = [task for task in outline.own if isinstance(task, Claim)]
        return outline, [c for c in claims if line in (None, c.link.sign.line)][-1]

    return find


@pytest.fixture(scope="session")
def setting_of(step_of):
    def find(text, line=None, alone=False):
        outline, task = step_of(text, line)
        return Setting(task, outline.chain_of(task), alone)

    return find
