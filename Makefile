PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run install test lint messages

run: install
	@exec $(BIN)/polyseme serve --demo --port $(PORT)

install: .venv/installed

test: .venv/installed-for-tests
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	node_modules/.bin/tsc

# Needs GNU gettext. The compiled catalogue is committed, so that an install does not.
messages: install
	$(BIN)/python manage.py makemessages --locale fr --no-location --no-obsolete --no-wrap \
		--ignore .venv --ignore build --ignore docs --ignore node_modules --ignore tests
	msgfmt --check -o frontend/locale/fr/LC_MESSAGES/django.mo frontend/locale/fr/LC_MESSAGES/django.po

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Polyseme needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.txt --editable .
	@touch $@

# Without Node, the accessibility tests skip and say so.
.venv/installed-for-tests: .venv/installed requirements-dev.txt package-lock.json
	$(BIN)/pip install --requirement requirements-dev.txt
	if command -v npm >/dev/null; then npm ci --no-audit --no-fund; fi
	@touch $@
