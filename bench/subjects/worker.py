"""Serves one of the functions as a worker, with one write for all the lines that have come."""

import json
import os
import sys

import functions


def main() -> None:
    function = getattr(functions, sys.argv[1])
    unfinished = b""
    while chunk := os.read(0, 1 << 20):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        outs = [function(**json.loads(line.decode())["inputs"]) for line in lines]
        sys.stdout.write("".join([json.dumps({"out": out}) + "\n" for out in outs]))
        sys.stdout.flush()


main()
