# `make help` lists the goals.

PREFIX ?= /usr/local
PROFILE ?= release
TARGETS := $(basename $(notdir $(wildcard targets/*.mk)))
DIST := target/dist

# Without TARGET, `check` tests a native debug build and the other goals take x86_64.
BOARD := $(or $(TARGET),x86_64)
ifeq ($(filter $(BOARD),$(TARGETS)),)
$(error There is no target "$(BOARD)". The targets are: $(TARGETS))
endif
include targets/$(BOARD).mk

BINARY := $(DIST)/mote-$(BOARD)
EMULATE := $(if $(filter $(QEMU),$(shell uname -m)),,tools/with-qemu $(QEMU) $(QEMU_CPU) $(BINARY))
IS_CUSTOM := $(filter-out undefined,$(origin FEATURES))
UNSTRIPPED := $(or $(CARGO_TARGET_DIR),target)/$(TRIPLE)/$(PROFILE)/mote
# Other builds inline differently, so only this one shows whether targets/layout.ld is stale.
IS_LAYOUT_BUILD := $(filter x86_64-release,$(BOARD)-$(PROFILE)$(IS_CUSTOM))
MINIMAL_SIZE_BUDGET := 2900000
PATCH_LINE_BUDGET := 9000
NPM_CASES := tests/cases/npm/node_modules
each_target = set -e; for target in $(TARGETS); do $(MAKE) $(1) TARGET=$$target; done

.PHONY: build example check check-board memcheck sanitize lint static gnu package dist size layout release-check npm-cases compat test262 \
	fuzz fuzz-parsers sequences bench soak install help

build: ## Build target/release/mote for this machine
	cargo build --release --locked

example: ## Run an example
	cargo run --quiet --locked -- examples/hello.js

check: $(if $(TARGET),static) ## Run the tests; with TARGET=, on that static binary, under QEMU if need be. ONLY= selects
	$(if $(TARGET),MOTE_BINARY=$(BINARY) $(EMULATE)) cargo test --locked --test suite -- $(ONLY)

check-board: build $(NPM_CASES) ## Test the hardware modules on emulated ARM boards. ONLY= names a machine
	$(MAKE) static TARGET=armv7
	tests/board/check $(or $(CARGO_TARGET_DIR),target)/release/mote $(DIST)/mote-armv7

memcheck: ## Run the tests under valgrind, which takes long, and fail on a memory error. ONLY= selects
	tools/memcheck $(ONLY)

sanitize: ## Run the tests on an engine with assertions and sanitizers, and fail on any report. ONLY= selects
	rm -rf target/sanitizer-reports && mkdir -p target/sanitizer-reports
	cargo test --locked --features sanitize --test suite -- $(ONLY); status=$$?; \
		! grep -rs -A 24 -E 'ERROR: |runtime error: ' target/sanitizer-reports && exit $$status

lint: node_modules ## Check formatting, lints and types
	rustfmt --check --edition 2024 $$(find build primitives src tests -name '*.rs' -not -path '*/node_modules/*')
	clang-format --dry-run --Werror $$(find src/engine/quickjs -name '*.[ch]' -o -name '*.inc')
	test $$(cat src/engine/patches/*.patch | wc -l) -le $(PATCH_LINE_BUDGET)
	cargo clippy --locked --all-targets --features fuzz -- -D warnings
	node_modules/.bin/biome ci
	node_modules/.bin/tsc

static: ## Build target/dist/mote-TARGET. FEATURES="crypto repl" keeps only those parts
	RUSTFLAGS="$(RUSTFLAGS) $(TARGET_RUSTFLAGS)" tools/cross-build $(TRIPLE) $(PROFILE) $(BINARY) $(if $(IS_CUSTOM),--no-default-features --features "$(FEATURES)")

gnu: ## Build target/dist/mote-TARGET-gnu, which can load native addons
	$(if $(GNU_TRIPLE),tools/cross-build $(GNU_TRIPLE) $(PROFILE) $(BINARY)-gnu)

package: static ## Also make TARGET's tarballs and .debs: mote, and mote-nodejs with node, npm and npx
	tools/package $(BINARY) $(TRIPLE) $(DEB_ARCH)

dist: ## Build and package every target, with checksums
	$(call each_target,package gnu)
	cd $(DIST) && sha256sum mote* >SHA256SUMS

size: static ## Show where the static binary's bytes go, and fail past its budget or on a stale layout. FEATURES= is the minimal build
	tools/size $(BINARY) $(UNSTRIPPED) $(if $(IS_CUSTOM),$(if $(FEATURES),,$(MINIMAL_SIZE_BUDGET)),$(SIZE_BUDGET))
	$(if $(IS_LAYOUT_BUILD),tools/check-layout targets/layout.ld $(UNSTRIPPED))

layout: static ## Renew targets/layout.ld, the order of the functions that run at start. It needs valgrind
	$(if $(IS_LAYOUT_BUILD),,$(error The layout is made from the default x86_64 build))
	tools/order-functions $(UNSTRIPPED) $(addprefix tests/bench/,hello.js core.js serve-self.js) >$(DIST)/layout.ld
	mv $(DIST)/layout.ld targets/

release-check: $(NPM_CASES) ## Run the tests on every target
	$(call each_target,check)

npm-cases: $(NPM_CASES) ## Install the packages that the npm tests and the benchmarks use

compat: static ## Run Node's own tests, from SUITE=DIR, against the list of known failures
	tests/compat/compare $(BINARY) $(or $(SUITE),$(error Name Node's test folder with SUITE=DIR)) $(ONLY)

test262: build ## Run test262, from SUITE=DIR, against the list of known failures. ONLY= selects by path
	tools/test262 --jobs $$(nproc) target/release/mote $(or $(SUITE),$(error Name the test262 checkout with SUITE=DIR)) $(ONLY)

fuzz: static ## Compare random programs with Node. FOR= is a count or a duration such as 10m; SEED= is the first seed
	node tests/programs/run.js $(or $(FOR),10m) $(or $(SEED),$$(date +%s)) $(BINARY)

sequences: static ## Compare seeded call sequences with Node's. COUNT= for each subject; SEED=; ONLY= selects
	MOTE_BINARY=$(BINARY) node tests/sequences/run.js $(or $(COUNT),2000) $(or $(SEED),1) $(ONLY)

bench: static $(NPM_CASES) ## Time mote beside node, bun and qjs, where they are on the PATH
	tests/bench/run $(BINARY) $(ONLY)

soak: static ## Check that a long run leaks no memory or descriptors. SCALE=0.1 shortens it; ONLY= selects
	$(EMULATE) $(BINARY) tests/soak/run.js $(or $(SCALE),1) $(ONLY)

fuzz-parsers: ## Fuzz each parser with libFuzzer, for SECONDS=60. ONLY= selects
	MOTE_BUILTINS=$(CURDIR)/builtins RUSTC_WRAPPER=$(CURDIR)/tests/fuzz/instrument \
		cargo build --locked --profile fuzz --no-default-features --features fuzz,libfuzzer-sys/link_libfuzzer
	set -e; for name in $(or $(ONLY),$(basename $(notdir $(wildcard tests/fuzz/targets/*.js)))); do \
		$(or $(CARGO_TARGET_DIR),target)/fuzz/mote --max-old-space-size=256 tests/fuzz/run.js $$name -max_total_time=$(or $(SECONDS),60); done

install: build ## Install to DESTDIR and PREFIX
	install -D -m 755 target/release/mote "$(DESTDIR)$(PREFIX)/bin/mote"

help: ## List the goals
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 16
	@echo "TARGET is one of: $(TARGETS)"

node_modules: package-lock.json
	npm ci --no-audit --no-fund && touch $@

$(NPM_CASES): tests/cases/npm/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules
