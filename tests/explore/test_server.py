"""The real server, over HTTP."""

import json
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from explorer_page import explorer

from proofcheck.cli import main

QUICK = "fix x in Real\nhave x^2 >= 0\n"
# True, and beyond every method, so that each of them runs out of its budget.
SLOW = "fix x, y in (0, 1)\n" + "".join(
    f"have gamma(x + {n}) gamma(y + {n}) >= gamma((x + y)/2 + {n})^2\n" for n in range(1, 30)
)


def client_of(address):
    url = urlsplit(address)
    headers = {"X-Proofcheck-Token": url.fragment}
    return httpx.Client(
        base_url=f"http://{url.netloc}", headers=headers, trust_env=False, timeout=60
    )


def checking(text, page="one"):
    return {"page": page, "document": "file", "text": text, "line": 2}


def messages(response):
    return [json.loads(line) for line in response.iter_lines()]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("explored") / "a.proof"
    path.write_text(QUICK)
    return path


@pytest.fixture(scope="module")
def client(path):
    with explorer(path) as (_, address), client_of(address) as client:
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Proofcheck-Token": ""},
        {"X-Proofcheck-Token": "guess"},
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_stranger_can_neither_read_nor_save(client, path, headers):
    version = client.post("/api/open", json={"document": "file"}).json()["version"]
    body = {"document": "file", "text": "", "version": version}
    for route in ("open", "save"):
        response = client.post(f"/api/{route}", json=body, headers=headers)
        assert response.status_code == 403 and "have" not in response.text
    assert path.read_text() == QUICK


def test_the_page_is_on_loopback_holds_no_secret_and_may_load_nothing_else(client):
    response = client.get("/")
    assert client.base_url.host == "127.0.0.1"
    assert client.headers["X-Proofcheck-Token"] not in response.text
    assert response.headers["content-security-policy"].startswith("default-src 'none';")


@pytest.mark.parametrize(
    ("route", "content", "status"),
    [
        ("open", '{"document": "../a.proof"}', 404),
        ("save", '{"document": "regret.proof", "text": "", "version": ""}', 403),
        ("save", '{"document": "file", "text": "", "version": "older"}', 409),
        ("save", r'{"document": "file", "text": "\ud800", "version": ""}', 400),
        ("check", '{"document": "file", "text": 1}', 400),
        ("check", "[", 400),
        ("ask", '{"topic": "other", "choices": {}}', 400),
    ],
)
def test_a_bad_request_is_refused(client, path, route, content, status):
    assert client.post(f"/api/{route}", content=content).status_code == status
    assert path.read_text() == QUICK


def test_a_new_text_ends_the_check_of_a_slow_one(client):
    with client.stream("POST", "/api/check", json=checking(SLOW)) as slow:
        lines = slow.iter_lines()
        first = json.loads(next(lines))
        *_, last, done = messages(client.post("/api/check", json=checking(QUICK)))
        assert [step["verdict"] for step in last["steps"]] == ["proved"] and done["done"]
        assert not any("done" in json.loads(line) for line in lines)
    question = {"page": "one", "topic": "why", "step": 0, "instance": 0, "choices": {}}
    answer = client.post("/api/ask", json={**question, "revision": first["revision"]})
    assert answer.json() == {"outdated": True}


def test_an_instance_does_not_wait_for_slow_steps(client):
    with client.stream("POST", "/api/check", json=checking(SLOW + "have x y <= 1")) as slow:
        lines = slow.iter_lines()
        first = json.loads(next(lines))
        question = {"page": "one", "topic": "instance", "instance": 0, "choices": {}}
        question |= {"revision": first["revision"], "step": first["steps"][-1]["number"]}
        assert "slack" in messages(client.post("/api/ask", json=question))[0]["values"]
        assert json.loads(next(lines))["steps"][-1]["verdict"] == "pending"


def test_interrupting_it_leaves_no_process(path):
    def with_the_path():
        listed = subprocess.run(["ps", "-Aww", "-o", "args"], capture_output=True, text=True)
        return [line for line in listed.stdout.splitlines() if str(own) in line]

    own = path.with_name("interrupted.proof")
    own.write_text(SLOW)
    with explorer(own) as (process, address), client_of(address) as client:
        with client.stream("POST", "/api/check", json=checking(SLOW)) as slow:
            lines = slow.iter_lines()
            next(lines)
            assert len(with_the_path()) > 1
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 128 + signal.SIGINT
        assert with_the_path() == []


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["explore", "--no-browser", "--port", str(port)]) == 2
    assert f"port {port}: address already in use" in capsys.readouterr().err
