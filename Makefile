PYTHON ?= python3
BIN := .venv/bin
# The tests start many Pythons. Each needs three times as long if it may not keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-firefox test-libreoffice bench constraints chromium

run: .venv/app.installed
	$(BIN)/pu-lab

# In the order of their names, the slow files of tests/browser start first.
test: .venv/test.installed chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/deno check
	$(BIN)/deno test
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

# The pages with a live picture once more, in the Firefox on PATH.
LIVE := intro_page margin_page convergence_page one_c_or_two_page lesson penalties_page your_margin_page
test-firefox: .venv/test.installed
	$(BIN)/pytest --firefox="$$(command -v firefox-esr || command -v firefox || echo firefox)" \
		$(LIVE:%=tests/browser/test_%.py)

# Sheets of rows to check, opened and saved again by the LibreOffice on PATH.
test-libreoffice: .venv/test.installed
	$(BIN)/pytest tests/find/libreoffice.py

bench: .venv/bench.installed chromium
	$(BIN)/python -m benchmarks $(ARGS)

# Move to the newest versions that requirements.txt allows. Run the tests before committing them.
constraints:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -q -e ".[test]"
	{ echo "# The versions that were tested. \`make constraints\` writes this file."; \
		$(BIN)/python -m pip list --format=freeze --exclude pu-lab --exclude pip; } > constraints.txt

# Naming a Python other than the one that made .venv makes it afresh.
IDENTIFY := -c 'import sys; print(sys.base_prefix, sys.version)'
ifneq ($(origin PYTHON),file)
ifneq ($(shell $(PYTHON) $(IDENTIFY)),$(shell $(BIN)/python $(IDENTIFY) 2>/dev/null))
.PHONY: .venv/pyvenv.cfg
endif
endif
# So does one that was made by too old a Python.
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
ifneq ($(shell $(BIN)/python $(RECENT) 2>/dev/null && echo yes),yes)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) $(RECENT) || { echo "PU Lab needs Python 3.11 or later, and $(PYTHON) is not that." \
		"Install one and name it, as in: make run PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/app.installed: requirements.txt constraints.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

# Most of these packages' modules are never imported, so compiling them all would waste time.
.venv/%.installed: requirements.txt constraints.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --no-compile -c constraints.txt -e ".[$*]"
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
