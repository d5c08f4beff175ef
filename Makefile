# Needs only Python 3.11+, git and make. Everything is installed into .venv/.
PYTHON ?= python3
UV_VERSION := 0.13.15
BIN := $(CURDIR)/.venv/bin

export PATH := $(BIN):$(PATH)
export DVC_NO_ANALYTICS := 1
export MLFLOW_DISABLE_TELEMETRY := true
# Compiling only the modules that are imported saves a minute, if the results are kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test ui install

run: .venv/.installed
	"$(BIN)/pitchfit" run

test: .venv/.installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest" -n 2 --dist loadfile --no-loadscope-reorder

ui: .venv/.installed
	"$(BIN)/pitchfit" ui

install: .venv/.installed
	.uv/bin/uv sync --locked --compile-bytecode --python $(PYTHON)

# uv goes in with pip's --target, so this also works where Python lacks the venv module.
.uv/bin/uv:
	$(PYTHON) -m pip install --quiet --target .uv uv==$(UV_VERSION)

.venv/.installed: pyproject.toml uv.lock | .uv/bin/uv
	.uv/bin/uv sync --locked --python $(PYTHON)
	touch $@
