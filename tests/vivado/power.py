"""The stand-in's side of power: a strict reader of SAIF, and a report that follows from it."""

import re

from reports import sample_reports
from vivado.catalogue import require


def read_saif(text, strip_path):
    """Return each net's share of time at 1 and its millions of toggles a second, by its path."""
    stack = [[]]
    for token in re.findall(r'"[^"]*"|(?:\\.|[^\s()])+|[()]', text):
        if token == "(":
            stack.append([])
        elif token == ")":
            require(len(stack) > 1, "a bracket too many")
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token)
    require(len(stack) == len(stack[0]) == 1, "not one whole SAIFILE")
    ((kind, *items),) = stack[0]
    header = {key: values for key, *values in items}
    require(kind == "SAIFILE" and "".join(header["TIMESCALE"]) == "1ps", "bad header")
    duration, found = int(header["DURATION"][0]), {}
    for path, counts in _nets(items, ""):
        low, high, toggles = (int(dict(counts)[key]) for key in ("T0", "T1", "TC"))
        require(low + high == duration, f"{path} does not last the duration")
        require(bool(low and high) == bool(toggles), f"{path} is steady and not")
        if path.startswith(f"{strip_path}/"):
            found[path[len(strip_path) + 1 :]] = high / duration, toggles / duration * 1e6
    return found


def _nets(items, path):
    instances = [item[1] for item in items if item[0] == "INSTANCE"]
    require(len(instances) == len(set(instances)), f"{path} has an instance twice")
    for kind, *rest in items:
        if kind == "INSTANCE":
            yield from _nets(rest[1:], f"{path}{_name(rest[0])}/")
        elif kind == "NET":
            yield from ((path + _name(name), counts) for name, *counts in rest)


def _name(token):
    require(re.fullmatch(r"(\w|\\\W)+", token), f"{token} is not escaped")
    return token.replace("\\", "")


def report(vivado, saif):
    """The IP draws a milliwatt for each million toggles a second."""
    watts = f"{sum(rate for _, rate in vivado.activity.values()) / 1000:.3f}"
    matched, total = len(vivado.activity), len(vivado.nets)
    return sample_reports.power(
        saif=saif,
        matched=f"{100 * matched // total}%   ({matched}/{total})",
        ip=("    aesha3_0", watts),
        design=vivado.top,
    )
