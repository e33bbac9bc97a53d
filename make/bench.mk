# `make bench` times cordon beside its peers, which it installs under $(PEERS_DIR).
#
#   make bench ONLY='jobs|start-up'    only the rows whose "group/name" matches
#   make bench PEERS=quickjs           only these of quickjs, v8 and zapcode

PEERS ?= quickjs v8 zapcode
PEERS_DIR ?= $(BUILD)/peers
CONDA_DIR ?= $(PEERS_DIR)/conda
DRIVER_OBJECTS := $(BUILD)/bench/drivers/driver.o $(addprefix $(BUILD)/src/cli/,bytes.o settings.o run/files.o)

quickjs_DRIVER := $(BUILD)/bench-quickjs
v8_DRIVER := $(PEERS_DIR)/isolated-vm.installed
zapcode_DRIVER := $(PEERS_DIR)/cargo/release/bench-zapcode

.PHONY: bench
bench: $(BUILD)/cordon $(BUILD)/bench-cordon $(PEERS_DIR)/node_modules $(foreach peer,$(PEERS),$($(peer)_DRIVER))
	node bench/run.mjs --build $(BUILD) --peers-dir $(PEERS_DIR) --conda-dir $(CONDA_DIR) --peers '$(PEERS)' --only '$(ONLY)'

$(BUILD)/bench-cordon: $(BUILD)/bench/drivers/cordon.o $(DRIVER_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK)

$(CONDA_DIR)/bin/qjs:
	micromamba create -q -y -p $(abspath $(CONDA_DIR)) -c conda-forge quickjs 'nodejs>=24'

# The driver's own flags and files need a little of cordon, which the linker picks from the archive.
$(BUILD)/bench-quickjs: $(BUILD)/bench/drivers/quickjs.o $(DRIVER_OBJECTS) $(BUILD)/libcordon.a
	$(LINK) $(CONDA_DIR)/lib/quickjs/libquickjs.a -lm -ldl

$(BUILD)/bench/drivers/quickjs.o: REQUIRED_FLAGS += -isystem $(CONDA_DIR)/include/quickjs
$(BUILD)/bench/drivers/quickjs.o: | $(CONDA_DIR)/bin/qjs

$(PEERS_DIR)/node_modules: bench/package.json
	@mkdir -p $(@D)
	cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@

# A native addon, so it is set up with the Node that will load it.
$(v8_DRIVER): $(PEERS_DIR)/node_modules | $(CONDA_DIR)/bin/qjs
	cd $(@D) && PATH='$(abspath $(CONDA_DIR))/bin':"$$PATH" npm rebuild isolated-vm --nodedir='$(abspath $(CONDA_DIR))'
	@touch $@

$(zapcode_DRIVER): $(wildcard bench/drivers/zapcode/*)
	@mkdir -p $(PEERS_DIR)/zapcode
	cp $^ $(PEERS_DIR)/zapcode
	cargo build -q --release --manifest-path $(PEERS_DIR)/zapcode/Cargo.toml --target-dir $(PEERS_DIR)/cargo

-include $(wildcard $(BUILD)/bench/drivers/*.d)
