import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

TOKEN = "s3cr3t-t0ken"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parts = urlsplit(self.path)
        self.route = parts.path
        self.query = {k: v[0] for k, v in parse_qs(parts.query, keep_blank_values=True).items()}
        self.server.clients.append(self.client_address)
        answer = self.server.respond(self)
        if answer is None:
            self.close_connection = True
            return
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        body = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = answer  # noqa: N815

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(respond):
        server = Server(("127.0.0.1", 0), Handler)
        server.respond, server.clients = respond, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def spec(server, path="/?n={n}", keys="", draw="integers(0, 1000)", body="expect out == n"):
    return f"""
        subject {{
            url = f"{server.url}{path}"
            output = parse_json(body)
            {keys}
        }}
        input n = {draw}
        relation r {{
            {body}
        }}"""


def number(request):
    return int(request.query["n"])


def test_connections_are_reused_and_requests_overlap(ovid, serve):
    together = threading.Barrier(4)

    def respond(request):
        if len(server.clients) <= 4:
            together.wait(20)
        return number(request)

    server = serve(respond)
    ovid.one(spec(server), "--jobs", 1, groups=500, status=0)
    assert len(server.clients) == 500
    assert 4 <= len(set(server.clients)) <= 8


def test_a_fault_is_found_and_shrunk(ovid, serve):
    example = ovid.one(spec(serve(lambda r: min(number(r), 400))))["counterexample"]
    assert example["runs"][0]["inputs"] == {"n": 401}


def test_inputs_stay_text_in_the_path_and_the_query(ovid, serve):
    server = serve(lambda r: [unquote(r.route), r.query])
    draw = r'text("a &=?#%+/.\r\né", 0, 8)'
    body = 'expect out == [f"/x/{n}", {"n": n, "k": "1"}]'
    ovid.one(spec(server, "/x/{n}?n={n}&k=1", draw=draw, body=body), groups=400, status=0)


def test_a_dict_is_posted_as_json_and_text_as_it_is(ovid, serve):
    server = serve(lambda r: [r.command, r.headers["Content-Type"], r.body])
    body = 'expect out[:2] == ["POST", "application/json"] and parse_json(out[2]) == {"n": n}'
    ovid.one(spec(server, "/", 'body = {"n": n}', "integers()", body), status=0)
    keys = 'body = f"\\x00{n}"\nmethod = "put"\nheaders = {"content-type": "text/csv"}'
    body = 'expect out == ["PUT", "text/csv", f"\\x00{n}"]'
    ovid.one(spec(server, "/", keys, body=body), status=0)


def test_a_status_fails_the_run_unless_it_is_accepted(ovid, serve):
    server = serve(lambda r: (422 if number(r) > 50 else 200, number(r), {}))
    example = ovid.one(spec(server))["counterexample"]
    assert (example["reason"], example["runs"][0]["inputs"]) == ("error", {"n": 51})
    assert "422" in example["message"]
    ovid.one(spec(server, keys="accept_status = [200, 422]"), status=0)


def test_a_redirect_is_followed_only_within_the_service(ovid, serve):
    other = serve(number)
    home = serve(
        lambda r: number(r) if r.route == "/b" else (302, 0, {"Location": "/b" + r.path[1:]})
    )
    ovid.one(spec(home), status=0)
    away = serve(lambda r: (307, 0, {"Location": other.url + r.path}))
    assert "not followed" in ovid.one(spec(away), status=1)["counterexample"]["message"]
    assert not other.clients
    endless = serve(lambda r: (302, 0, {"Location": r.path}))
    assert "more than 10" in ovid.one(spec(endless), groups=1)["counterexample"]["message"]


@pytest.mark.parametrize("value", [f'"Bearer {TOKEN}"', 'f"Bearer {secret("TOKEN")}"', "key"])
@pytest.mark.parametrize("status", [200, 401])
def test_header_values_reach_no_report_even_when_echoed(ovid, serve, value, status):
    seen = []

    def respond(request):
        seen.append(request.headers["Authorization"])
        return status, {"got": seen[-1], "token": seen[-1].split()[1]}, {}

    ovid.env["TOKEN"] = TOKEN
    ovid.write("key.txt", f"Bearer {TOKEN}\n")
    text = spec(serve(respond), keys=f'headers = {{"Authorization": {value}}}')
    ovid.write("spec.mr", text + '\nlet key = read("key.txt").strip()')
    done = ovid("run", "spec.mr", "--json", "--junit", "junit.xml")
    assert done.returncode == 1
    assert set(seen) == {f"Bearer {TOKEN}"}
    assert TOKEN not in done.stdout + done.stderr + (ovid.folder / "junit.xml").read_text()


def test_an_input_cannot_add_a_header(ovid, serve):
    server = serve(number)
    text = spec(server, "/", 'headers = {"X-Name": n}', draw=r'"a\r\nX-Admin: yes"')
    assert "line break" in ovid.error(text, "run")
    assert not server.clients


def test_a_service_that_is_not_there_is_an_error(ovid):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = type("Closed", (), {"url": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        assert "cannot reach the service" in ovid.error(spec(server), "run")


def test_a_dropped_connection_is_a_crash(ovid, serve):
    example = ovid.one(spec(serve(lambda r: None if number(r) > 90 else number(r))))[
        "counterexample"
    ]
    assert (example["reason"], example["runs"][0]["inputs"]) == ("crash", {"n": 91})


def test_a_hang_is_blamed_on_its_request(ovid, serve):
    server = serve(lambda r: time.sleep(5) if number(r) == 77 else number(r))
    text = spec(server, keys="timeout = 1", draw="int(uniform(0, 100))")
    example = ovid.one(text, "--shrink-time", 0, groups=2000)["counterexample"]
    assert (example["reason"], example["runs"][0]["inputs"]) == ("timeout", {"n": 77})


def test_a_service_that_is_only_overloaded_does_not_fail(ovid, serve):
    def respond(request):
        if request.client_address in server.clients[:6]:
            time.sleep(3)
        return number(request)

    server = serve(respond)
    relation = ovid.one(spec(server, keys="timeout = 1"), "--jobs", 1, status=3)
    assert "concurrency" in relation["note"]
