PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/product
	rm -rf demo/simulated-home
	$(BIN)/upandabout simulate --out demo/simulated-home --days 126 --until now --holidays 1 --outages 1 \
		--plugs kettle,toaster,microwave,cooker,washing_machine,hair_dryer,television,bedside_lamp,fridge \
		--scenario fall --start 26h
	$(BIN)/upandabout assess demo/simulated-home --report demo/report.html

test: .venv/tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/tools: .venv/product
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@
