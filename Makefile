# Each target first creates .venv and installs what it needs there.

PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n auto --dist worksteal
PROFILE_TESTS := $(patsubst %,tests/api/test_%.py,nist_vectors hashes hash_many properties)

.PHONY: help targets netlist demo test test-profiles test-programs fuzz soak test-pynq test-pynq-all test-arm mutate coverage monte-carlo formal lint generate
.NOTPARALLEL:

help:
	@echo "make demo [FILE=path]   encrypt, decrypt and hash a file through the RTL"
	@echo "make test [ARGS=...]    run the tests; ARGS go to pytest"
	@echo "make test-profiles      run the known answers and the random tests on every profile"
	@echo "make test-programs      run six programs, such as py7zr and jwcrypto, unedited on the device"
	@echo "make test-pynq          follow the board guide and test its back end, on a replica with pynq 3.1.2"
	@echo "make test-pynq-all      the same with pynq 3.0.1, 3.1.2 and 4.0.0"
	@echo "make test-arm           run the API tests on emulated 32-bit ARM; BSP= and LSCRIPT= link the C too"
	@echo "make fuzz               fuzz the job parser, the result decoder and the report reader"
	@echo "make soak               check a million random jobs from eight threads"
	@echo "make mutate             count the planted bugs that the tests catch"
	@echo "make coverage           measure the RTL's line and the Python's branch coverage"
	@echo "make monte-carlo        run the whole of NIST's Monte Carlo tests"
	@echo "make netlist            run known answers and random jobs on Yosys's netlist of each profile"
	@echo "make targets            check every profile's cycles, area and depth against their targets"
	@echo "make formal [ARGS=...]  run the proofs, with their covers and planted bugs"
	@echo "make lint               check the RTL, the C, the Python and the generated files"
	@echo "make generate           remake the files that come from hw/regs"

# The name reaches the shell in a variable, so that it stays text.
demo: export DEMO_FILE := $(value FILE)
demo: .venv/.has-sim,bench
	@$(BIN)/aesha3 demo $${DEMO_FILE:+-- "$$DEMO_FILE"}

test: .venv/.has-dev
	$(PYTEST) $(ARGS)

test-profiles: .venv/.has-dev
	AESHA3_TEST_PROFILES=all $(PYTEST) tests/transport/test_links.py tests/reports/test_report_rates.py $(ARGS)
	for profile in $(basename $(notdir $(wildcard overlays/*.ini))); do \
	  $(PYTEST) --profile $$profile $(PROFILE_TESTS) $(ARGS) || exit; \
	done

test-programs: .venv/.has-dev .venv/programs
	PYTHONPATH="$$PWD/.venv/programs" $(PYTEST) -m "" tests/offload $(ARGS)

test-pynq: .venv/.has-dev
	PYTHONPATH=tests $(BIN)/python tests/pynq/run.py 3.1.2

test-pynq-all: .venv/.has-dev
	PYTHONPATH=tests $(BIN)/python tests/pynq/run.py

test-arm: .venv/.has-dev
	$(if $(BSP),$(BIN)/python tests/baremetal/link.py "$(BSP)" "$(LSCRIPT)")
	$(BIN)/python tests/arm/run.py $(ARGS)

fuzz: .venv/.has-dev
	AESHA3_FUZZ_EFFORT=50 $(PYTEST) tests/stress -k fuzz $(ARGS)

soak: .venv/.has-dev
	PYTHONPATH=tests $(BIN)/python tests/stress/soak.py $(ARGS)

mutate: .venv/.has-dev
	$(BIN)/python tests/mutation/mutate.py $(ARGS)

coverage: .venv/.has-dev
	$(BIN)/python tests/mutation/measure_coverage.py $(ARGS)

monte-carlo: .venv/.has-dev
	$(PYTEST) -m monte_carlo_full $(ARGS)

netlist: .venv/.has-dev
	AESHA3_NETLIST=profiles $(BIN)/python -m pytest tests/netlist $(ARGS)

# Cycles and area repeat exactly, so a missed target fails. Host timings do not, and stay out.
targets: .venv/.has-dev
	set -e; \
	targeted=$$($(BIN)/python -c 'from aesha3.bench import targets; print(*targets.BITS_PER_CYCLE)'); \
	for profile in $$targeted; do $(BIN)/aesha3 bench --cycles --profile $$profile; done; \
	for profile in $(or $(SYNTHESISED),$$targeted); do $(BIN)/aesha3 area --profile $$profile; done
	$(if $(SYNTHESISED),,$(BIN)/aesha3 family)

formal: .venv/.has-sim
	$(BIN)/python hw/formal/run.py $(ARGS)

lint: .venv/.has-dev
	$(BIN)/python hw/lint.py
	$(BIN)/python tests/baremetal/lint.py
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python hw/regs/generate.py --check

generate: .venv/.has-dev
	$(BIN)/python hw/regs/generate.py

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@

# Kept apart, since the benchmarks would take their pycryptodomex as the reference.
.venv/programs: tests/offload/requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --upgrade --target $@ --requirement $<
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
