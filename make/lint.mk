# `make lint` checks the source, and `make format` lays out the C.

CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22
LINT_BIN := tools/lint/node_modules/.bin

C_FILES = $(shell find $(wildcard include src tests bench examples hosts) -name '*.[ch]' -not -path '*/node_modules/*')
# Left out: files that need another project's headers.
TIDY_FILES := $(SOURCES) $(filter-out %/quickjs.c,$(wildcard tests/*/*.c bench/drivers/*.c examples/*.c))
TIDY_FLAGS = $(filter-out $(gcc_FLAGS),$(REQUIRED_FLAGS))

.PHONY: lint format lint-format lint-tidy lint-scripts lint-types
lint: lint-format lint-tidy lint-scripts lint-types

format:
	@$(CLANG_FORMAT) -i $(C_FILES)

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

# This also shows clang's own warnings. A file is looked at again when it is compiled again.
lint-tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(TIDY_FILES))

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

.SECONDARY: $(patsubst %.c,$(BUILD)/%.o,$(TIDY_FILES))

lint-scripts: tools/lint/node_modules
	@$(LINT_BIN)/eslint --config tools/lint/eslint.config.mjs --max-warnings 0 .

lint-types: tools/lint/node_modules
	@$(LINT_BIN)/tsc --project examples

tools/lint/node_modules: tools/lint/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
