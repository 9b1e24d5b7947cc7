# `make demo` and `make test` need only Python 3.11+ and Rust. What they install goes into .venv.

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
RUST_SOURCES := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name '*.toml' -o -name '*.json')
RUST_EXAMPLES := $(basename $(notdir $(wildcard rust/panocrop/examples/*.rs)))
FUZZ := --manifest-path fuzz/Cargo.toml

export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: demo test lint test-rust test-python format dist clean

demo: .venv/built
	$(BIN)/panocrop demo

test: lint test-rust test-python

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps -p panocrop
	cargo fmt $(FUZZ) --check
	cargo check $(FUZZ) --target-dir target
	cargo clippy $(FUZZ) --target-dir target -- -D warnings

test-rust:
	cargo test --locked -p panocrop
	for name in $(RUST_EXAMPLES); do cargo run --locked -p panocrop --example $$name || exit; done

test-python: .venv/tools
	$(BIN)/pytest

format: .venv/tools
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	cargo fmt --all
	cargo fmt $(FUZZ)

dist: .venv/tools
	rm -rf dist
	$(BIN)/maturin build --locked --release --out dist
	$(BIN)/maturin sdist --out dist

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
	$(PIP) --editable '.[dask,faces,train]' --group dev
	touch $@
