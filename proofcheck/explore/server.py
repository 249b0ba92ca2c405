"""The routes. A long answer is a stream of JSON objects, one a line.

Every handler is a coroutine. Starlette would run any other in a thread, and a process that has
threads cannot safely be forked.
"""

import json
import re
from collections import OrderedDict
from collections.abc import AsyncIterator
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from proofcheck.explore.files import ChangedElsewhereError, FileError, OpenedFile, examples, load
from proofcheck.explore.memory import Memory
from proofcheck.explore.outlines import Outlines
from proofcheck.explore.pages import Message, Page
from proofcheck.explore.topics import TOPICS
from proofcheck.language.lines import KEYWORDS
from proofcheck.report.characters import printable
from proofcheck.report.html.frame import stylesheet

_Field = TypeVar("_Field")

_OPENED = "file"  # the name by which the page knows it; an example's name ends in `.proof`
_MOST_PAGES = 4
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Explorer:
    def __init__(self, opened: OpenedFile | None) -> None:
        self._opened = opened
        self._paths = {**({_OPENED: opened.path} if opened else {}), **examples()}
        self._outlines, self._memory = Outlines(opened.uses if opened else ()), Memory()
        self._pages: OrderedDict[str, Page] = OrderedDict()
        static = (files("proofcheck.explore") / "static").iterdir()
        self._static = {
            each.name: each.read_text(encoding="utf-8") for each in static if each.is_file()
        }
        self._static["report.css"] = stylesheet()
        self.app = Starlette(
            routes=[
                Route("/", self._file),
                Route("/static/{name}", self._file),
                Route("/api/documents", self._documents, methods=["POST"]),
                Route("/api/open", self._open, methods=["POST"]),
                Route("/api/save", self._save, methods=["POST"]),
                Route("/api/check", self._check, methods=["POST"]),
                Route("/api/ask", self._ask, methods=["POST"]),
            ],
            exception_handlers={FileError: _file_error},
        )

    async def close(self) -> None:
        while self._pages:
            await self._pages.popitem()[1].close()

    async def _file(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._static:
            raise HTTPException(404)
        return Response(self._static[name], media_type=_MEDIA_TYPES.get(Path(name).suffix))

    async def _documents(self, request: Request) -> Response:
        documents = [
            {"name": name, "title": printable(path.name), "savable": name == _OPENED}
            for name, path in self._paths.items()
        ]
        return JSONResponse({"documents": documents, "keywords": list(KEYWORDS)})

    async def _open(self, request: Request) -> Response:
        body = await _body(request)
        path = self._path(body)
        found = self._opened.load() if self._opened and path is self._opened.path else load(path)
        return JSONResponse({"text": found.text, "version": found.version})

    async def _save(self, request: Request) -> Response:
        body = await _body(request)
        if self._opened is None or self._path(body) is not self._opened.path:
            raise HTTPException(403, "only the file that was opened can be saved")
        version = self._opened.save(_field(body, "text", str), _field(body, "version", str))
        return JSONResponse({"version": version})

    async def _check(self, request: Request) -> Response:
        body = await _body(request)
        text, path, line = _field(body, "text", str), self._path(body), _field(body, "line", int)
        return _streamed((await self._page(body)).check(text, str(path), line))

    async def _ask(self, request: Request) -> Response:
        body = await _body(request)
        topic, choices = _field(body, "topic", str), _field(body, "choices", dict)
        if topic not in TOPICS:
            raise HTTPException(400, f"expected one of the topics {', '.join(TOPICS)}")
        answers = (await self._page(body)).ask(
            topic,
            _field(body, "revision", str),
            _field(body, "step", int),
            _field(body, "instance", int),
            {name: _field(choices, name, str) for name in choices},
        )
        return _streamed(answers) if answers else JSONResponse({"outdated": True})

    def _path(self, body: dict[str, Any]) -> Path:
        name = _field(body, "document", str)
        if name not in self._paths:
            raise HTTPException(404, "the explorer was not opened on that file")
        return self._paths[name]

    async def _page(self, body: dict[str, Any]) -> Page:
        name = _field(body, "page", str)
        page = self._pages.pop(name, None) or Page(self._outlines, self._memory)
        self._pages[name] = page
        if len(self._pages) > _MOST_PAGES:
            await self._pages.popitem(last=False)[1].close()
        return page


async def _body(request: Request) -> dict[str, Any]:
    try:
        body = await request.json()
    except (ValueError, RecursionError, ClientDisconnect):
        body = None
    if not isinstance(body, dict):
        raise HTTPException(400, "expected a JSON object")
    return body


def _field(body: dict[str, Any], name: str, kind: type[_Field]) -> _Field:
    value = body.get(name)
    if not isinstance(value, kind):
        raise HTTPException(400, f"expected the field {name!a}, of the type {kind.__name__}")
    if isinstance(value, str) and _SURROGATE.search(value):
        raise HTTPException(400, "the text has half of a character in it")
    return value


def _streamed(messages: AsyncIterator[Message]) -> Response:
    lines = (json.dumps(message) + "\n" async for message in messages)
    return StreamingResponse(lines, media_type="application/x-ndjson")


async def _file_error(request: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, ChangedElsewhereError) else 422
    return PlainTextResponse(printable(str(error)), status)
