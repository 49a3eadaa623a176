PYTHON ?= python3
BIN := .venv/bin
PLUGINS := $(dir $(wildcard plugins/*/pyproject.toml))

.PHONY: run test lint docs bench lock

# Fetch URL. With none, show a miss and then a hit on a sample page, in a temporary cache.
run: .venv/core
ifdef URL
	@$(BIN)/bonsai "$$BONSAI_RUN_URL"
else
	@$(BIN)/python scripts/demo.py
endif
run: export BONSAI_RUN_URL := $(value URL)
unexport URL

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: .venv/dev
	$(BIN)/python scripts/generate_commands.py

# HTML is any folder of pages, such as a Debian doc package's.
bench: .venv/dev
	$(BIN)/pip install -q markitdown
	$(BIN)/python -m tests.benchmarks $(HTML) $(ARGS)

# Needs uv.
lock:
	printf './%s\n' . $(PLUGINS) | uv pip compile -q - --group dev --universal \
		--python-version 3.11 --no-header --no-annotate | grep == > requirements.lock

.venv/core: pyproject.toml requirements.lock
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --constraint requirements.lock --editable .
	touch $@

.venv/dev: .venv/core $(PLUGINS:%=%pyproject.toml)
	$(BIN)/pip install -q --requirement requirements.lock
	$(BIN)/pip install -q --no-deps $(PLUGINS:%=--editable %)
	touch $@
