# `make bench-builtins` times each builtin beside QuickJS and V8. ONLY and PEERS choose as in `make bench`.

.PHONY: bench-builtins
bench-builtins: $(BUILD)/cordon $(CONDA_DIR)/bin/qjs
	node bench/builtins/run.mjs --build $(BUILD) --conda-dir $(CONDA_DIR) --peers '$(PEERS)' --only '$(ONLY)'
