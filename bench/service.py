"""Ovid and wrk against one nginx on the loopback interface."""

from __future__ import annotations

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.measure import BENCH, Options, Stopwatch, median_rates, meter, ovid
from bench.table import Row, Target

CONNECTIONS = 8


def fill_in(template: str, folder: Path, port: int) -> Path:
    text = (BENCH / template).read_text()
    path = folder / Path(template).name
    path.write_text(text.replace("PORT", str(port)).replace("CONNECTIONS", str(CONNECTIONS)))
    return path


@contextmanager
def nginx(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    configuration = fill_in("subjects/nginx.conf", folder, port)
    command = ["nginx", "-e", "stderr", "-p", str(folder), "-c", str(configuration)]
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"] + ":/usr/sbin"}) as server:
        try:
            # It writes this file once it listens.
            while not (folder / "nginx.pid").exists():
                if server.poll() is not None:
                    raise SystemExit("nginx did not start")
                time.sleep(0.01)
            yield port
        finally:
            server.terminate()


def wrk(port: int) -> float:
    _, output = meter(["wrk", "-t1", f"-c{CONNECTIONS}", "-d1s", f"http://127.0.0.1:{port}/?x=512"])
    rate = re.search(r"Requests/sec:\s*(\S+)", output)
    if not rate or "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(f"wrk failed:\n{output}")
    return float(rate[1])


def url(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, nginx(Path(folder)) as port:
        spec = fill_in("specs/url.mr.in", Path(folder), port)
        watch = Stopwatch(ovid(spec), "wall", 1)
        ours, theirs = median_rates([lambda: 2 * watch.rate(), lambda: wrk(port)], options)
    yield Row("url", "Ovid", ours, "requests/s")
    yield Row("url", "wrk", theirs, "requests/s", ours / theirs, Target(0.5))
