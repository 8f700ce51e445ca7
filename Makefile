PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench chromium

run: .venv/app.installed
	$(BIN)/pu-lab

test: .venv/test.installed chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/deno check
	$(BIN)/deno test
	$(BIN)/pytest -n 2 --dist loadfile

bench: .venv/bench.installed chromium
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/%.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@

# A Chromium on PATH is used as it is. Otherwise root on Debian gets the system's
# build, and everyone else gets Playwright's.
chromium:
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
	if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; \
	else \
		$(BIN)/playwright install chromium; \
	fi
