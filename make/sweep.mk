# `make sweep` calls every builtin with hostile values under a deadline and a cap. `make test` makes a sample of the
# calls, with a wider bound. `make sweep-sanitized` looks for memory errors, so its subjects are small and it bounds no time.

.PHONY: sweep sweep-sample sweep-sanitized
checks: sweep-sample

$(BUILD)/sweep: $(BUILD)/tests/sweep/main.o $(RUNNER_OBJECTS) $(STRESS_OBJECTS) $(LIBRARY_OBJECTS)
	$(STRESS_LINK)

sweep: $(BUILD)/sweep
	$< $(SWEEP_FLAGS)

sweep-sample: $(BUILD)/sweep
	@$< --every 40 --allowed 100ms

sweep-sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZED_FLAGS)' sweep \
		SWEEP_FLAGS='--size 4096 --memory 8M --allowed 2s $(SWEEP_FLAGS)'
