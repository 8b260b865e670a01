#!/bin/sh
# The bug: uniq drops only repeats that are neighbours, so it must come second.
uniq | sort -n
