# `make demo` and `make test` need only Python 3.11+ and Rust. What they install goes into .venv.

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
RUST_SOURCES := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name '*.toml' -o -name '*.json')
RUST_EXAMPLES := $(basename $(notdir $(wildcard rust/panocrop/examples/*.rs)))
FUZZ := --manifest-path fuzz/Cargo.toml
MODELS := rust/panocrop/models
RATINGS ?= $(MODELS)/patchmatch-ratings.tsv
CACHE ?= target/training-cache
TRAIN = $(BIN)/panocrop train "$(PHOTOS)" --cache "$(CACHE)" --overwrite
NEEDS_PHOTOS = $(if $(PHOTOS),,$(error Name a folder of photographs with PHOTOS=))

export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: demo test lint test-rust test-python test-windows format bench models dist clean
.PHONY: app test-app test-app-windows

demo: .venv/built
	$(BIN)/panocrop demo

test: lint test-rust test-python

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps -p panocrop
	cargo fmt $(FUZZ) --check
	cargo check $(FUZZ) --target-dir target
	cargo clippy $(FUZZ) --target-dir target -- -D warnings

test-rust:
	cargo test --locked -p panocrop -p panocrop-scratch
	for name in $(RUST_EXAMPLES); do cargo run --locked -p panocrop --example $$name || exit; done

test-python: .venv/tools
	$(BIN)/pytest

test-windows: .venv/created
	PYTHON="$(PYO3_PYTHON)" tests/windows/run.sh

format: .venv/tools
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	cargo fmt --all
	cargo fmt $(FUZZ)

bench: .venv/tools
	$(NEEDS_PHOTOS)
	$(PIP) --group bench
	cargo bench --locked -p panocrop-benches
	$(BIN)/python benches/compare.py "$(PHOTOS)" $(if $(OUTLINES),--outlines "$(OUTLINES)")

# The default model learns from ratings of the credited PHOTOS and PANORAMAS, and the others from the
# judge, where they gain little from more cases. The last line embeds the new models.
models: .venv/tools
	$(NEEDS_PHOTOS)
	$(BIN)/python -m panocrop.cli.ratings train "$(PHOTOS)" $(RATINGS) $(MODELS)/patchmatch.json \
		docs/pictures/scores.png $(if $(PANORAMAS),--panoramas "$(PANORAMAS)")
	$(BIN)/python -m panocrop.training.borders "$(PHOTOS)" $(MODELS)/border.json
	$(BIN)/python -m panocrop.training.subjects $(MODELS)/subjects.tsv $(MODELS)/subjects.json \
		"$(PHOTOS)" $(if $(PANORAMAS),"$(PANORAMAS)")
	$(TRAIN) --backend paper -o $(MODELS)/paper.json --cases 2
	$(TRAIN) --backend smooth -o $(MODELS)/smooth.json --cases 1
	$(PIP) --editable .

dist: .venv/tools
	rm -rf dist
	$(BIN)/maturin build --locked --release --out dist
	$(BIN)/maturin sdist --out dist

app: .venv/tools
	$(PIP) --group app
	$(BIN)/pyinstaller --noconfirm --log-level WARN --workpath target/app app/panocrop.spec

test-app: app
	PANOCROP_APP=dist/panocrop $(BIN)/pytest tests/test_app.py

test-app-windows: .venv/built
	PYTHON="$(PYO3_PYTHON)" tests/windows/run.sh --app

clean:
	rm -rf .venv target dist panocrop-demo python/panocrop/_core.*.so

.venv/created:
	$(if $(PYTHON),,$(error Python 3.11 or newer is needed; name it with PYTHON=))
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1' # the first that knows dependency groups
	touch $@

.venv/built: .venv/created pyproject.toml $(RUST_SOURCES)
	@echo "Compiling panocrop. The first time, this takes a few minutes."
	$(PIP) --editable .
	touch $@

.venv/tools: pyproject.toml | .venv/built
	cargo clippy --version && cargo fmt --version || rustup component add clippy rustfmt
	$(PIP) --editable '.[dask,edit,faces,formats,train]' --group dev
	touch $@
