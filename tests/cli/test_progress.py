"""The progress bar, on a clock that the tests set."""

from io import StringIO

from proofcheck.cli.progress import ProgressBar


class Terminal(StringIO):
    def isatty(self):
        return True


def drawn(stream, *times):
    """The bar starts at time 0, and one step of four is done at each of the times."""
    with ProgressBar(stream, iter([0, *times]).__next__) as bar:
        for done in range(1, len(times) + 1):
            bar.update(done, 4)
    return stream.getvalue()


def test_a_short_run_draws_nothing():
    assert drawn(Terminal(), 0.1, 0.5, 0.9) == ""


def test_a_pipe_gets_nothing():
    assert drawn(StringIO(), 5, 10) == ""


def test_a_long_run_is_drawn_now_and_then_and_wiped():
    assert drawn(Terminal(), 0.5, 1.5, 1.51, 2).split("\r") == [
        "",
        "[##########          ] 2/4 steps",
        "[####################] 4/4 steps",
        " " * 32,
        "",
    ]
