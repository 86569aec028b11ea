"""`KeyboardInterrupt` at each line that a call executes, and at each line of its recovery."""

import collections
import functools
import linecache
import sys
from pathlib import Path

import pytest
from calls import CALLS, check_at_rest, shrink

import aesha3

PACKAGE = str(Path(aesha3.__file__).parent)
SIMULATOR = str(Path(PACKAGE, "sim"))

Step = collections.namedtuple("Step", "file line visit")


def text(step):
    return linecache.getline(step.file, step.line).strip()


def interrupt():
    raise KeyboardInterrupt


class Tracer:
    """Records the driver's steps while `armed`, and runs `handler` before the `target`."""

    def __init__(self, target=None, armed=True, handler=interrupt):
        self.target, self.armed, self.handler = target, armed, handler
        self.steps, self.visits = [], collections.Counter()

    def run(self, call):
        """Return the call's result, and the interrupt that ended it."""
        previous = sys.gettrace()
        sys.settrace(self.enter)
        try:
            return call(), None
        except KeyboardInterrupt as error:
            return None, error
        finally:
            sys.settrace(previous)

    def enter(self, frame, _event, _argument):
        file = frame.f_code.co_filename
        if not file.startswith(PACKAGE) or file.startswith(SIMULATOR):
            return None
        entered = set()

        def on_line(frame, event, _argument):
            if event != "line":
                return on_line
            place = file, frame.f_lineno
            step = Step(*place, self.visits[place])
            # Python takes no signal on its way out of a `with`, or at a bare `try`. An exception
            # that a tracer raised there would skip the clean-up of any program.
            source = text(step)
            if source == "try:" or (source.startswith("with ") and place in entered):
                return on_line
            entered.add(place)
            if self.armed:
                self.visits[place] += 1
                self.steps.append(step)
                if step == self.target:
                    self.handler()
            return on_line

        return on_line

    def chosen(self, visits):
        """Each line's first few visits, and its last."""
        return [s for s in self.steps if s.visit < visits or s.visit == self.visits[s[:2]] - 1]


def judge(dev, call, step, outcome, may_have_ended):
    result, error = outcome
    try:
        check_at_rest(dev)
        if error:
            call.check_failure(error, may_have_ended)
        else:
            call.check_result(result)
    except AssertionError as failure:
        raise AssertionError(f"after an interrupt at {step}: {text(step)}") from failure
    return error is not None


def cases(window):
    return [pytest.param(name, True, id=name) for name in CALLS] + [
        pytest.param(name, False, id=f"{name}-window") for name in window
    ]


@pytest.mark.parametrize(("name", "dma"), cases(["ctr-small", "ctr-in-place", "digest"]))
def test_an_interrupt_at_each_line(simulated, monkeypatch, name, dma):
    shrink(monkeypatch)
    dev, survey = simulated(dma=dma), Tracer()
    CALLS[name](dev).run()  # fills the caches, which the later calls then find alike
    survey.run(CALLS[name](dev).run)
    # Once only `return`s remain, an interrupt is like one just after the call.
    last = max(i for i, step in enumerate(survey.steps) if not text(step).startswith("return"))
    returning = survey.steps[last + 1 :]
    steps, struck = survey.chosen(3), 0
    for step in steps:
        call = CALLS[name](dev)
        struck += judge(dev, call, step, Tracer(step).run(call.run), step in returning)
    assert struck > 0.9 * len(steps) > 30  # the number of polls may vary


@pytest.mark.parametrize(
    ("name", "dma", "sends"),
    [
        ("ctr-small", True, 1),
        ("ctr-output", True, 3),
        ("ctr-zero-copy", True, 2),
        ("update", True, 2),
        ("ctr-in-place", False, 2),
    ],
)
def test_a_second_interrupt_at_each_line_of_the_recovery(simulated, monkeypatch, name, dma, sends):
    shrink(monkeypatch)
    dev = simulated(dma=dma)
    link = dev.transport.link

    def interrupt_twice(tracer):
        call, sent = CALLS[name](dev), []

        def send_and_interrupt(send, *region):
            sent.append(send(*region))
            if len(sent) == sends:
                tracer.armed = True
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            for method in ("start", "send") if dma else ("send",):
                interrupting = functools.partial(send_and_interrupt, getattr(link, method))
                patch.setattr(link, method, interrupting)
            outcome = tracer.run(call.run)
        dev.backend.run(300)  # a DMA that was left running would write now
        return call, outcome

    interrupt_twice(survey := Tracer(armed=False))
    steps = survey.chosen(1)
    assert len(steps) > 30
    for step in steps:
        call, outcome = interrupt_twice(Tracer(step, armed=False))
        # Where it stops the cipher's own accounting, keystream may be skipped, but never reused.
        accounting = Path(step.file).name in ("stream.py", "_base.py", "buffers.py")
        assert judge(dev, call, step, outcome, accounting)
