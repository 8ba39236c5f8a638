PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint

demo: $(VENV)/installed
	POSTPOLL_DATA=$${POSTPOLL_DATA:-data} $(BIN)/postpoll demo --port $(or $(PORT),8000)

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -rsfE --numprocesses auto --maxprocesses 4

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: requirements.txt pyproject.toml
	@echo "Installing Postpoll in $(VENV). The first time takes a minute or two."
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(PIP) --requirement requirements-dev.txt
	touch $@
