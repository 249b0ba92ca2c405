"""Running the explorer until it is interrupted."""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from proofcheck.explore.files import OpenedFile
from proofcheck.explore.guard import LOOPBACK, Guard
from proofcheck.explore.server import Explorer


class PortError(Exception):
    pass


def serve(path: str | None, port: int, browse: bool, announce: Callable[[str], object]) -> None:
    """Port 0 is any free one. Raises FileError or PortError before it announces its address."""
    explorer = Explorer(None if path is None else OpenedFile(path))
    token = secrets.token_urlsafe(24)
    with _listening(port) as listener, TemporaryDirectory(prefix="proofcheck-") as private:
        port = listener.getsockname()[1]
        address = f"http://{LOOPBACK}:{port}/#{token}"
        config = uvicorn.Config(
            Guard(explorer.app, port, token),
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
        )
        announce(address)
        if browse:
            _open_in_browser(address, Path(private))
        asyncio.run(_Server(config, explorer).serve([listener]))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, explorer: Explorer) -> None:
        super().__init__(config)
        self._explorer = explorer

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for open answers to end, so the work behind them is stopped first."""
        await self._explorer.close()
        await super().shutdown(sockets)
        await self._explorer.close()


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise PortError(f"cannot listen on port {port}: {cause}; try another --port") from None
    # Each connection inherits this. Without it, every line of an answer waits for the last one's
    # acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open_in_browser(address: str, private: Path) -> None:
    """By way of a file, since other users can read a command's arguments.

    A browser for the terminal would take it over, so it is started with none.
    """
    page = private / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-m", "webbrowser", "-t", page.as_uri()]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
