PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Each test process may run a site and a browser, so more of them mostly cost memory.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: run install test test-postgresql test-slow lint bench vendor constraints

run: .venv/has-podium
	@exec $(BIN)/podium serve --demo $(ARGS)

install: .venv/has-tools

test: .venv/has-tools
	$(PYTEST) -m "not slow" $(ARGS)

test-postgresql: .venv/has-tools
	$(PYTEST) -m "not slow" --database postgresql $(ARGS)

test-slow: .venv/has-tools
	$(PYTEST) -m slow $(ARGS)

lint: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/podium makemigrations --check --dry-run --settings tests.settings

bench: .venv/has-tools
	$(BIN)/python -m benchmarks $(ARGS)

vendor: .venv/has-podium
	$(BIN)/python tools/vendor.py

# Pin what .venv holds now.
constraints:
	$(BIN)/python -m pip list --format freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Podium needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-podium: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Podium's libraries into .venv. The first time takes a minute."
	@$(INSTALL) --editable .
	@touch $@

.venv/has-tools: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/has-podium
