import os
import stat

import pytest

from proofcheck.cli import main
from proofcheck.explore.files import ChangedElsewhereError, FileError, OpenedFile


def saved(path, change):
    opened = OpenedFile(str(path))
    loaded = opened.load()
    version = opened.save(change(loaded.text), loaded.version)
    assert version == opened.load().version
    return path.read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\nb\n", b"a\nnew\nb\n"),
        (b"a\r\nb", b"a\r\nnew\r\nb"),
        (b"\xef\xbb\xbfa\rb\r", b"\xef\xbb\xbfa\rnew\rb\r"),
        (b"a\nb\r\nc\r\n", b"a\nnew\r\nb\r\nc\r\n"),
        (b"b\rc\rd\ra\n\n", b"b\rc\rd\ra\nnew\r\n\n"),
    ],
)
def test_saving_keeps_line_endings_and_the_byte_order_mark(tmp_path, before, after):
    path = tmp_path / "a.proof"
    path.write_bytes(before)
    assert saved(path, lambda text: text.replace("a\n", "a\nnew\n")) == after


def test_two_line_endings_are_not_joined_into_one(tmp_path):
    path = tmp_path / "a.proof"
    path.write_bytes(b"a\rb\n\nc\n")
    assert saved(path, lambda text: text.replace("b\n", "")) == b"a\r\rc\n"


@pytest.mark.parametrize("text", ["\0", "#" * 2_000_001], ids=["binary", "large"])
def test_a_text_that_could_not_be_opened_again_is_not_saved(tmp_path, text):
    path = tmp_path / "a.proof"
    path.write_text("old")
    with pytest.raises(FileError, match="not saved"):
        saved(path, lambda _: text)
    assert path.read_text() == "old"


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    path, link = tmp_path / "a.proof", tmp_path / "link.proof"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    assert saved(link, lambda _: "new") == b"new"
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert sorted(os.listdir(tmp_path)) == ["a.proof", "link.proof"]


def test_a_change_made_elsewhere_is_not_overwritten(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("old")
    opened = OpenedFile(str(path))
    version = opened.load().version
    path.write_text("odd")
    with pytest.raises(ChangedElsewhereError):
        opened.save("new", version)
    assert path.read_text() == "odd"


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("absent.proof", None, "there is no such file"),
        ("", None, "this is not a file"),
        ("a.proof", b"\xff", "not UTF-8"),
        ("a.proof", b"\0", "binary"),
        ("a.md", b"$x$", "this is a document"),
    ],
)
def test_a_file_that_cannot_be_opened_is_named(tmp_path, capsys, name, content, why):
    if content:
        (tmp_path / name).write_bytes(content)
    assert main(["explore", "--no-browser", str(tmp_path / name)]) == 2
    complaint = capsys.readouterr().err
    assert str(tmp_path / name) in complaint and why in complaint
