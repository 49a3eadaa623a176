PYTHON ?= python3
BIN := .venv/bin
PLUGINS := $(dir $(wildcard plugins/*/pyproject.toml))

UV := $(BIN)/uv
PYTEST := pytest -q -n auto --dist worksteal
MODEL_REVISION := 751bff37182d3f1213fa05d7196b954e230abad9
# uv then trusts the system's certificates, as pip does.
export UV_SYSTEM_CERTS := 1

.PHONY: run test test-lowest wheels smoke-windows lint docs glossary bench lock

# Fetch URL. With none, show a question about an installed package and a fetch, in a temporary cache.
run: .venv/core
ifdef URL
	@$(BIN)/bonsai "$$BONSAI_RUN_URL"
else
	@$(BIN)/python scripts/demo.py
endif
run: export BONSAI_RUN_URL := $(value URL)
unexport URL

test: .venv/dev .venv/model
	$(BIN)/$(PYTEST)

# The same tests, on the lowest version of each dependency that a pyproject.toml allows.
test-lowest: .venv/lowest .venv/model
	TEST_MODEL_DIR=$(CURDIR)/.venv/model .venv/lowest/bin/$(PYTEST) $(strip $(TESTS))

wheels: .venv/dev
	UV=$(UV) scripts/check_wheels.sh

# The main flows on a Windows Python, under Wine. docs/architecture.md lists what it needs.
smoke-windows: .venv/dev .venv/model
	UV=$(UV) scripts/smoke_windows.sh $(TESTS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: .venv/dev
	$(BIN)/python scripts/generate_commands.py

glossary: .venv/dev
	$(BIN)/python scripts/index_glossary.py

# HTML is any folder of pages, such as a Debian doc package's.
bench: .venv/dev
	$(BIN)/pip install -q markitdown
	$(BIN)/python -m tests.benchmarks $(HTML) $(ARGS)

lock: .venv/dev
	printf './%s\n' . $(PLUGINS) | $(UV) pip compile -q - --group dev --universal \
		--python-version 3.11 --no-header --no-annotate | grep == > requirements.lock

.venv/core: pyproject.toml plugins/packages/pyproject.toml requirements.lock
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --constraint requirements.lock --editable . --editable plugins/packages
	touch $@

.venv/dev: .venv/core $(PLUGINS:%=%pyproject.toml)
	$(BIN)/pip install -q --constraint requirements.lock uv
	$(UV) pip install -q --python .venv --compile-bytecode --requirement requirements.lock \
		$(PLUGINS:%=--editable %)
	touch $@

# Without the model, its tests are skipped. In CI they fail.
.venv/model: | .venv/dev
	-$(BIN)/hf download --quiet Xenova/all-MiniLM-L6-v2 onnx/model_quantized.onnx tokenizer.json \
		--revision $(MODEL_REVISION) --local-dir $@.partial && mv $@.partial $@

.venv/lowest: .venv/dev
	$(UV) venv -q --clear --python $(BIN)/python $@
	$(UV) pip install -q --python $@ --resolution lowest-direct \
		--editable '.[pdf]' $(PLUGINS:%=--editable %)
	$(UV) pip install -q --python $@ --group dev
	touch $@
