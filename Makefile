PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks reference

demo: .venv/installed
	$(BIN)/netcord rate --demo --top 10
	$(BIN)/netcord cluster --demo -o demo-output/clusters
	$(BIN)/netcord report --demo -o demo-output/report.html

test: .venv/installed-test
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-test .venv/installed-peers
	$(BIN)/python -m benchmarks $(SUITES)

reference: .venv/installed
	$(BIN)/python docs/make_reference.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
