"""How far a design had got when a report was written."""

from __future__ import annotations

import re

from aesha3.reports.text import Text

STAGES = ("synthesized", "optimized", "placed", "postplace", "routed", "postroute")
# What a timing path says of a net's delay, the earliest stage first.
_NET_STAGES = {"unplaced": "synthesized", "estimated": "placed", "routed": "routed"}


def rank(stage: str | None) -> int:
    return STAGES.index(stage) if stage else -1


def stated(design_state: str) -> str | None:
    """Return the stage that a header's "Design State" names."""
    state = re.sub(r"(un|partially )routed", "placed", design_state.lower())
    return next((stage for stage in reversed(STAGES) if stage in state), None)


def of_paths(text: Text) -> str | None:
    """Return the stage of the least finished net in a timing report's paths."""
    body = "\n".join(text.lines)
    whole, heading, last = body.rpartition("Delay type")
    # Clock nets come first and are routed early, so a path that is cut off proves nothing.
    if heading and "\nslack" not in last:
        body = whole
    nets = set(re.findall(r"net \(fo=\d+, (\w+)\)", body))
    return next((stage for word, stage in _NET_STAGES.items() if word in nets), None)
