BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1

# The python3 of macOS is 3.9, and a newer one goes by a longer name.
PYTHONS := python3 python3.14 python3.13 python3.12 python3.11 python3.15 python py
PYTHON ?= $(shell for each in $(PYTHONS); do $$each $(IS_NEW_ENOUGH) && echo $$each && break; done)

# A .venv is stale if its Python is too old or gone, or if the clone has moved, which breaks its pip.
VENV_WORKS := $(shell $(BIN)/python $(IS_NEW_ENOUGH) && \
	{ test ! -e $(BIN)/pip || $(BIN)/pip --version >/dev/null 2>&1; } && echo yes)

.PHONY: bench demo docs lint lower-bounds python test transcripts venv wheel-check

demo: .venv/installed
	$(BIN)/thinkaloud wumpus --cave nrac05 --seed 10

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal

transcripts: .venv/installed
	$(BIN)/python transcripts/record.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/python -m mkdocs build

wheel-check: python
	$(PYTHON) .ci/check-wheel.py

lower-bounds: python
	$(PYTHON) .ci/check-lower-bounds.py

bench: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

python:
	@$(or $(PYTHON),false) $(IS_NEW_ENOUGH) || { \
	echo "thinkaloud needs Python 3.11 or later, and $(or $(PYTHON),python3) is: $$($(or $(PYTHON),python3) --version 2>&1)"; \
	echo "Install a newer one, from python.org or with 'brew install python', and run make again."; \
	echo "If you have one that is not on the PATH, name it: make PYTHON=/path/to/python3"; \
	false; } >&2

venv: $(if $(VENV_WORKS),,python)
ifdef VENV_WORKS
	@test -e $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip >/dev/null
else
	$(PYTHON) -m venv --clear .venv
endif

.venv/installed: pyproject.toml $(if $(VENV_WORKS),| venv,venv)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-docs: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[docs]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
