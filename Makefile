PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: bench demo lint test transcripts wheel-check

demo: .venv/installed
	$(BIN)/thinkaloud wumpus --cave nrac05 --seed 10

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto

transcripts: .venv/installed
	$(BIN)/python transcripts/record.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check:
	$(PYTHON) .ci/check-wheel.py

bench: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
