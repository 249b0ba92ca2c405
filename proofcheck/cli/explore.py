"""`proofcheck explore`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from proofcheck.cli.console import Status, complain, write_output


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "explore",
        help="edit a proof in the browser, and see why each step holds",
        description="Serve a page, to this machine only, that rechecks a proof as it is typed and "
        "shows each step's reasons, instances, pictures and next steps. Stop it with Ctrl-C.",
    )
    parser.add_argument(
        "path", metavar="FILE", nargs="?", help="a proof file (default: the library's examples)"
    )
    parser.add_argument(
        "--port", type=_port, default=0, help="the port to listen on (default: any free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.set_defaults(run=run)


def run(options: Namespace) -> Status:
    from proofcheck.explore.files import FileError
    from proofcheck.explore.serving import PortError, serve

    def announce(address: str) -> None:
        write_output(f"The explorer is at {address}\nPress Ctrl-C to stop it.\n")

    try:
        serve(options.path, options.port, not options.no_browser, announce)
    except (FileError, PortError) as error:
        complain(str(error))
        return Status.COULD_NOT_RUN
    return Status.PASSED


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"expected a whole number up to 65535, not {text!r}")
    return int(text)
