# Every target sets up what it needs, in .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED ?= $(VENV)/.installed
# This checkout wins over any other that the environment has installed.
export PYTHONPATH := $(CURDIR)

.PHONY: demo test bench conformance install-check version-check sanitize cross-check lint format generate build clean

demo: build
	$(BIN)/python examples/demo.py

test: build
	$(BIN)/python -m pytest $(ARGS)

bench: build
	$(BIN)/python -m benchmarks $(ARGS)

conformance: build
	$(BIN)/python -m pytest test/conformance --full-conformance $(ARGS)

install-check:
	$(PYTHON) tools/check_install.py

version-check:
	$(PYTHON) tools/check_versions.py $(ARGS)

sanitize: $(INSTALLED)
	$(BIN)/python tools/check_kernels.py sanitize

cross-check: $(INSTALLED)
	$(BIN)/python tools/check_kernels.py cross

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	-clang-format -i $$(git ls-files -co --exclude-standard '*.cpp' '*.h' '*.c')

generate: $(INSTALLED)
	$(BIN)/python tools/generate.py

build: $(INSTALLED)
	@$(BIN)/python tools/build_kernels.py

$(VENV)/.installed: pyproject.toml setup.py
	@command -v $(firstword $(CXX)) >/dev/null || \
		{ echo 'No C++ compiler: run `apt install g++` or `dnf install gcc-c++`, or set CXX.'; exit 1; }
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@

clean:
	rm -rf build dist *.egg-info
	find torch_ascend_ops -name '*.so' -delete
