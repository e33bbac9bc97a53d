# Generated programs, whose results must be Node's. `make test` tries a few, and `make fuzz-programs` new ones for a while.

PROGRAM_SECONDS ?= 60
PROGRAM_SEED ?= $(shell date +%s)

.PHONY: program-tests fuzz-programs
checks: program-tests

program-tests: $(BUILD)/cordon
	@CORDON_BUILD='$(BUILD)' node tests/programs/compare.mjs --seed 1 --count 300

fuzz-programs: $(BUILD)/cordon
	CORDON_BUILD='$(BUILD)' node tests/programs/compare.mjs --seed $(PROGRAM_SEED) --seconds $(PROGRAM_SECONDS)
