# The programs that run tests: the unit tests, the script tests and Test262.

# The runners share the command's code for flags, files and messages.
RUNNER_OBJECTS := $(addprefix $(BUILD)/src/cli/,bytes.o settings.o outcome.o run/files.o run/display.o)
TEST262_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/test262/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
# See tests/stress/stress.h.
STRESS_OBJECTS := $(addprefix $(BUILD)/tests/stress/,hooks.o heap_check.o)
STRESS_LINK = $(LINK) -Wl,--wrap=vm_enter,--wrap=heap_allocate_slowly,--wrap=heap_collect
CORES := $(shell getconf _NPROCESSORS_ONLN)

$(BUILD)/script-tests: $(BUILD)/tests/runner/script_tests.o $(RUNNER_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK)

$(BUILD)/test262: $(TEST262_OBJECTS) $(RUNNER_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK)

$(UNIT_TESTS): %: %.o $(LIBRARY_OBJECTS)
	$(LINK) -lcmocka

$(BUILD)/tests/unit/seccomp_test: $(BUILD)/src/cli/worker/seccomp.o

.PHONY: unit-tests script-tests test262 test262-update $(UNIT_TESTS:=.run)

# A unit test's output is shown only if it fails.
$(UNIT_TESTS:=.run): %.run: %
	@$(EMULATOR) $< >$<.log 2>&1 || { cat $<.log; exit 1; }

unit-tests: $(UNIT_TESTS:=.run)
	@echo "unit tests: $(words $^) programs passed"

script-tests: $(BUILD)/script-tests
	@$(EMULATOR) $<

test262 test262-update: $(BUILD)/test262
	$(if $(TEST262),,$(error Give a checkout of tc39/test262, as in `make $@ TEST262=../test262`))
	$< '$(TEST262)' -j$(CORES) --expect tests/test262/expected-failures.txt $(if $(filter %-update,$@),--update)

-include $(wildcard $(BUILD)/tests/*/*.d)
