# `make worker-figures` measures one worker under load: waiting runs, fairness, and a million runs' memory.

.PHONY: worker-figures
worker-figures: $(BUILD)/cordon
	@CORDON_BUILD='$(BUILD)' node tests/command/load.mjs
