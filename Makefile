PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Each worker has a core, so threads within it would only compete.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadgroup

.PHONY: run test test-slow test-all servers lint bench screenshots

run: $(VENV)/.app
	$(BIN)/python -m infogain.cli

test: $(VENV)/.dev
	$(PYTEST) -m "not slow"

# The browser, the database servers, the wheel and the long sweeps.
test-slow: $(VENV)/.servers
	$(PYTEST) -m slow

test-all: $(VENV)/.servers
	$(PYTEST)

# The tools for development, and the drivers for PostgreSQL, MariaDB and Spark.
servers: $(VENV)/.servers

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/pip install --quiet --editable ".[benchmark]"
	$(BIN)/python -m benchmarks

screenshots: $(VENV)/.dev
	$(BIN)/python -m scripts.screenshots

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# Each install holds those above it, so any target needs one call to pip.
$(VENV)/.app: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $(VENV)/.app $@

$(VENV)/.servers: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev,servers]"
	touch $(VENV)/.app $(VENV)/.dev $@
