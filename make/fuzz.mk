# `make fuzz` runs each libFuzzer target under ASan and UBSan, until it has had FUZZ_MINUTES of CPU time since its
# last finding, and then the generator of programs. It needs clang and its runtime libraries, and carries on from
# where it last stopped.
#
#   make fuzz-regex FUZZ_MINUTES=2     one target
#
# A finding is left in $(FUZZ_DIR)/NAME/findings. Once it is mended, it goes in tests/fuzz/corpus/NAME, which
# `make test` replays.

FUZZ_MINUTES ?= 20
FUZZ_DIR ?= $(BUILD)/fuzz/work
FUZZ_TARGETS := $(addprefix fuzz-,$(notdir $(wildcard tests/fuzz/corpus/*)))
# The tracing of stack depth is left out, since it compares addresses in different stacks.
FUZZ_FLAGS = $(SANITIZED_FLAGS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth

FUZZ_SOURCES := tests/fuzz/harness.c $(wildcard tests/fuzz/targets/*.c) tests/stress/hooks.c tests/stress/heap_check.c
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o) $(filter-out %/main.o,$(COMMAND_OBJECTS)) $(LIBRARY_OBJECTS)
FUZZ_LINK = $(STRESS_LINK) -Wl,--wrap=clock_gettime,--wrap=poll

.PHONY: fuzz fuzzer fuzz-replay $(FUZZ_TARGETS)
fuzz:
	@+$(PARALLEL_MAKE) -k $(FUZZ_TARGETS) fuzz-programs

fuzzer:
	@+$(PARALLEL_MAKE) -s BUILD=$(BUILD)/fuzz CC='$(CLANG)' CFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzz/libfuzzer

$(FUZZ_TARGETS): fuzz-%: fuzzer
	@tests/fuzz/fuzz.sh $(BUILD)/fuzz/libfuzzer $(FUZZ_DIR) $* $(FUZZ_MINUTES)

$(BUILD)/libfuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(FUZZ_OBJECTS)
	$(FUZZ_LINK) -fsanitize=fuzzer

$(BUILD)/replay: $(BUILD)/tests/fuzz/replay.o $(FUZZ_OBJECTS)
	$(FUZZ_LINK)

fuzz-replay: $(BUILD)/replay
	@$(EMULATOR) $< tests/fuzz/corpus/*/* 2>$<.log || { tail -n 60 $<.log; exit 1; }
	@echo "fuzz corpus: $(words $(wildcard tests/fuzz/corpus/*/*)) inputs passed"

-include $(wildcard $(BUILD)/tests/fuzz/targets/*.d)
