PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint generate benchmark

demo: $(INSTALLED)
	$(BIN)/soundlaw validate
	$(BIN)/soundlaw run --all --offline --jobs=-1 --out results --report

test: $(INSTALLED)
	$(BIN)/pytest -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: $(INSTALLED)
	$(BIN)/python -m tools.generate

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks
	$(BIN)/python -m tools.generate

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	$(BIN)/python -m compileall -q src runners
	touch $@
