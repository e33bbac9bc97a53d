# `make test` runs every check, on all cores. Another file in this folder adds one with `checks: NAME`.

# Uses every core, unless the user chose a number of jobs.
PARALLEL_MAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
SANITIZED_FLAGS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test checks command-tests sanitized-tests
test:
	@tools/setup.sh
	@+$(PARALLEL_MAKE) -s --output-sync=target CPPFLAGS='$(CPPFLAGS) -Werror' checks
	@echo "All checks passed."

checks: unit-tests script-tests command-tests sanitized-tests lint $(BUILD)/test262 $(BUILD)/bench-cordon

# The command, the worker, the installed libraries and the examples in the docs.
command-tests: $(BUILD)/cordon libraries
	@CORDON_BUILD='$(BUILD)' node --test --test-reporter=dot tests/command/*.test.mjs
	@echo "command tests passed"

sanitized-tests:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZED_FLAGS)' unit-tests script-tests
