"""A shop's search service. Usage: server.py [PORT] [--faulty]"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PRICES = {
    f"{colour} {thing}": 5 * len(colour) + 11 * len(thing)
    for colour in ("red", "green", "black")
    for thing in ("cup", "kettle", "lamp", "chair", "blanket")
}


def search(word: str, most: int) -> list[str]:
    matches = [name for name in PRICES if word.lower() in name]
    # The faulty twin looks only at a first page of the matches.
    if "--faulty" in sys.argv:
        matches = matches[:10]
    return [name for name in matches if PRICES[name] <= most]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:  # noqa: N802
        query = dict(parse_qsl(urlsplit(self.path).query))
        body = json.dumps(search(query.get("word", ""), int(query["most"]))).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    port = int(next(filter(str.isdigit, sys.argv), 8642))
    with Server(("127.0.0.1", port), Handler) as server:
        print(f"Listening on port {server.server_port}", flush=True)
        server.serve_forever()
