# The engine under stress, under the sanitizers and in its other builds. Each target builds in a folder of its own.
# With TEST262=CHECKOUT, those marked * run that suite too.
#
#   make hardening         all of these
#   make stress-gcc        * collector stress, slow paths and stops, in the optimized build
#   make stress-clang      * the same with clang, which must give no warning
#   make stress-sanitized  * the same under ASan and UBSan
#   make test-sanitized    * the engine's tests under ASan and UBSan
#   make test-portable     * the same with `switch` dispatch and ucontext fibers
#   make test-threads      many runs on many threads, under ThreadSanitizer

CLANG ?= clang-22
# See tests/stress/stress.h. Test262 starts a hundred thousand runs, so it collects less often.
SCRIPT_STRESS ?= collect=1,patience=2000
CASE_STRESS ?= collect=1,patience=200
TEST262_STRESS ?= collect=41,patience=100
STOP_DENSITY ?= 100
QUICK_STOPS ?= tests/scripts/host tests/scripts/runtime --density 20
# See tests/stress/meddle.js.
MEDDLING ?= { "rounds": 100, "seed": 1 }

VARIANTS := stress-gcc stress-clang stress-sanitized test-sanitized test-portable test-threads
IN_BUILD = $(PARALLEL_MAKE) -s BUILD=$(BUILD)/$(1)
MAYBE_TEST262 = $(if $(TEST262),test262)
STRESS_TESTS := collector-stress case-stress program-stress meddling slow-path-tests stop-tests test262-stress

.PHONY: hardening $(VARIANTS) $(STRESS_TESTS) stress engine-tests thread-tests quick-stress sanitized-replay
hardening:
	@+for variant in $(VARIANTS); do echo "== $$variant"; $(MAKE) -s $$variant || exit; done

stress-gcc:
	@+$(PARALLEL_MAKE) -s stress

stress-clang:
	@+$(call IN_BUILD,clang) CC='$(CLANG)' CPPFLAGS=-Werror engine-tests stress

stress-sanitized:
	@+$(call IN_BUILD,sanitized) CFLAGS='$(SANITIZED_FLAGS)' STOP_DENSITY=10 stress

test-sanitized:
	@+$(call IN_BUILD,sanitized) CFLAGS='$(SANITIZED_FLAGS)' engine-tests

test-portable:
	@+$(call IN_BUILD,portable) CPPFLAGS='-DPORTABLE_DISPATCH -DFIBER_USES_UCONTEXT -Werror' engine-tests

test-threads:
	@+$(call IN_BUILD,threaded) CFLAGS='-O1 -g1 -fsanitize=thread' thread-tests

# ---- In whichever build is at hand ----

engine-tests: unit-tests script-tests fuzz-replay quick-stress $(MAYBE_TEST262)
stress: $(STRESS_TESTS)

collector-stress: $(BUILD)/script-tests
	@CORDON_STRESS=$(SCRIPT_STRESS) $< --timeout 20m

# The cases that have bounds on time and memory are left out.
case-stress: $(BUILD)/stressed/cordon
	@CORDON_STRESS=$(CASE_STRESS) CORDON_BUILD='$(<D)' node --test --test-reporter=dot \
		--test-name-pattern='^(api|data|platform|text|typescript|contract|datasets|modules|errors)/' tests/command/cases.test.mjs

program-stress: $(BUILD)/stressed/cordon
	@CORDON_STRESS=$(CASE_STRESS) CORDON_BUILD='$(<D)' node tests/programs/compare.mjs --seed 1 --count 300

MEDDLE = echo '$(MEDDLING)' | CORDON_STRESS=$(1) $< run tests/stress/meddle.js --input - --timeout 20m >$<.$(2) && \
	tr , '\n' <$<.$(2) >$<.$(2).lines
meddling: $(BUILD)/stressed/cordon
	@$(call MEDDLE,collect=499,fast) && $(call MEDDLE,slow-paths,slow) && diff $<.fast.lines $<.slow.lines
	@echo "meddling: $$(wc -l <$<.fast.lines) builtins passed"

# The general steps may need more memory than a shortcut.
slow-path-tests: $(BUILD)/script-tests
	@CORDON_STRESS=slow-paths $(EMULATOR) $< --timeout 20m --memory 2G

stop-tests: $(BUILD)/stop-anywhere
	@$< --density $(STOP_DENSITY)
	@CORDON_STRESS=collect=5 $< --density $(STOP_DENSITY) tests/scripts/host

test262-stress: $(if $(TEST262),$(BUILD)/test262)
	@$(if $(TEST262),CORDON_STRESS=$(TEST262_STRESS) $(RUN_TEST262) && CORDON_STRESS=slow-paths $(RUN_TEST262))

thread-tests: $(BUILD)/threads
	@$< && $< tests/scripts/host --rounds 1000

# ---- The share of `make test` ----

quick-stress: $(BUILD)/script-tests $(BUILD)/stop-anywhere $(BUILD)/threads
	@CORDON_STRESS=collect=1,patience=20,slow-paths $(EMULATOR) $< --timeout 20m --memory 2G
	@$(EMULATOR) $(BUILD)/stop-anywhere $(QUICK_STOPS)
	@$(EMULATOR) $(BUILD)/threads tests/scripts/host --rounds 200

# After the other tests of that build, lest two makes write one file.
sanitized-replay: sanitized-tests
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZED_FLAGS)' fuzz-replay meddling \
		MEDDLING='{ "rounds": 4, "seed": 1 }'

checks: quick-stress sanitized-replay
COVERED += quick-stress fuzz-replay
