"""Reading and writing the files that steer a run."""

import os
from pathlib import Path


class ProjectError(Exception):
    """A run cannot go ahead, as with faulty settings. The message gives the place and the cause."""


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():  # a pipe could keep us waiting
            raise ProjectError(f"{path}: this is not a file")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ProjectError(f"{path}: the file is not UTF-8 text: save it as that") from None
    except OSError as error:
        raise ProjectError(f"{path}: the file cannot be read: {error.strerror}") from None


def write_atomically(path: Path, data: bytes, durable: bool = False) -> None:
    """A reader sees the old file or the new one, whole. If `durable`, even after a power cut."""
    draft = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
