PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test servers lint bench screenshots

run: $(VENV)/.app
	$(BIN)/python -m infogain.cli

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadgroup

# The drivers with which `make test` also runs on PostgreSQL, MariaDB and Spark.
servers: $(VENV)/.dev
	$(BIN)/pip install --quiet --editable ".[servers]"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks

screenshots: $(VENV)/.dev
	$(BIN)/python -m scripts.screenshots

$(VENV)/.app: requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.dev: $(VENV)/.app pyproject.toml
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
