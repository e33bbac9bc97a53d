# `make coverage` shows which lines of src/ the engine's tests reach, and fails under 90%. It needs Debian's clang-22, libclang-rt-22-dev and llvm-22.
#
#   make coverage UNDER=src/regex                           also lists that folder's or file's missed lines
#   make coverage UNDER=src/regex COVERED=script-tests      runs only these targets
#   make coverage-report UNDER=src/web                      reads the last run again

# The part of `make test` that is measured. Another file in this folder adds to it with `COVERED += NAME`.
COVERED += unit-tests script-tests command-tests
COVERAGE_CC ?= $(CLANG)
COVERAGE_BUILD := $(BUILD)/coverage
# The counters live in a mapped file, so they outlast a kill, and need no system call that the worker forbids.
COVERAGE_FLAGS := -O1 -fprofile-instr-generate=$(abspath $(COVERAGE_BUILD))/counts/%m%c.profraw -fcoverage-mapping -fcoverage-compilation-dir=. \
	-mllvm -runtime-counter-relocation -Wno-unused-command-line-argument

.PHONY: coverage coverage-report
coverage:
	@rm -rf $(COVERAGE_BUILD)/counts
	@+$(PARALLEL_MAKE) -s -k \
		BUILD=$(COVERAGE_BUILD) CC='$(COVERAGE_CC)' CFLAGS='$(COVERAGE_FLAGS)' $(COVERAGE_BUILD)/cordon $(COVERED); \
	tested=$$?; \
	llvm-profdata-22 merge -sparse -o $(COVERAGE_BUILD)/counts.profdata $(COVERAGE_BUILD)/counts && \
	rm -r $(COVERAGE_BUILD)/counts && $(MAKE) -s coverage-report && exit $$tested

coverage-report:
	@llvm-cov-22 export -format=lcov -skip-functions -instr-profile=$(COVERAGE_BUILD)/counts.profdata \
		$(COVERAGE_BUILD)/cordon | node tests/runner/coverage.mjs $(UNDER)
