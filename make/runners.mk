# The programs that run tests: the unit tests, the script tests and Test262.

# The runners share the command's code for flags, files and messages.
RUNNER_OBJECTS := $(addprefix $(BUILD)/src/cli/,bytes.o settings.o outcome.o run/files.o run/display.o)
SCRIPT_OBJECTS := $(BUILD)/tests/runner/script.o $(RUNNER_OBJECTS)
TEST262_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/test262/*.c))
UNIT_TESTS := $(filter-out $(addprefix %/,$(UNIT_TESTS_LEFT_OUT)),$(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c)))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
# See tests/stress/stress.h.
STRESS_OBJECTS := $(addprefix $(BUILD)/tests/stress/,hooks.o heap_check.o)
STRESS_LINK = $(LINK) -Wl,--wrap=vm_enter,--wrap=heap_allocate_slowly,--wrap=heap_collect
CORES := $(shell getconf _NPROCESSORS_ONLN)

$(BUILD)/script-tests: $(BUILD)/tests/runner/script_tests.o $(SCRIPT_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK)

$(BUILD)/test262: $(TEST262_OBJECTS) $(RUNNER_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK)

# A build for another platform makes its own cmocka.
$(UNIT_TESTS): %: %.o $(LIBRARY_OBJECTS) $(if $(CMOCKA_SOURCE),$(BUILD)/cmocka.o)
	$(LINK) $(if $(CMOCKA_SOURCE),,-lcmocka)

$(BUILD)/cmocka.o:
	@mkdir -p $(@D)
	$(CC) -w -I$(CMOCKA_SOURCE)/include -DHAVE_SIGNAL_H -DHAVE_STRINGS_H -DHAVE_INTTYPES_H -c -o $@ \
		$(CMOCKA_SOURCE)/src/cmocka.c

$(BUILD)/tests/unit/seccomp_test: $(BUILD)/src/cli/worker/seccomp.o

$(BUILD)/stop-anywhere: $(BUILD)/tests/stress/stop_anywhere.o $(SCRIPT_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK) -Wl,--wrap=logs_write

$(BUILD)/threads: $(BUILD)/tests/stress/threads.o $(SCRIPT_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK)

# The command, for the cases to be run under stress.
$(BUILD)/stressed/cordon: $(COMMAND_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(STRESS_LINK)

.PHONY: unit-tests script-tests test262 test262-update $(UNIT_TESTS:=.run)

# A unit test's output is shown only if it fails.
$(UNIT_TESTS:=.run): %.run: %
	@$(EMULATOR) $< >$<.log 2>&1 || { cat $<.log; exit 1; }

unit-tests: $(UNIT_TESTS:=.run)
	@echo "unit tests: $(words $^) programs passed"

script-tests: $(BUILD)/script-tests
	@$(EMULATOR) $<

RUN_TEST262 = $(EMULATOR) $(BUILD)/test262 '$(TEST262)' -j$(CORES) --timeout 5m --expect tests/test262/expected-failures.txt

test262 test262-update: $(BUILD)/test262
	$(if $(TEST262),,$(error Give a checkout of tc39/test262, as in `make $@ TEST262=../test262`))
	$(RUN_TEST262) $(if $(filter %-update,$@),--update)

-include $(wildcard $(BUILD)/tests/*/*.d)
