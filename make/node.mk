# The Node package. `npm pack` and an install from a git URL or a path run `make node-package`.

NODE_BUILT := hosts/node/dist/index.js

.PHONY: node-package node-tests
# The package always has the command at build/cordon.
node-package: $(NODE_BUILT)
	@+$(PARALLEL_MAKE) BUILD=build build/cordon

# Inside an npm script, the flags of the outer command are in the environment.
node_modules/.package-lock.json: package-lock.json
	@npm ci --ignore-scripts --include=dev --global=false --dry-run=false --no-audit --no-fund --loglevel=error >&2
	@touch $@

$(NODE_BUILT): hosts/node/tsconfig.json $(wildcard hosts/node/src/*.ts hosts/node/src/*/*.ts) node_modules/.package-lock.json
	@rm -rf $(@D)
	@node_modules/.bin/tsc --project hosts/node

checks: node-tests
COVERED += node-tests
node-tests: $(BUILD)/cordon $(NODE_BUILT)
	@CORDON_BINARY='$(abspath $(BUILD))/cordon' node --test --test-reporter=dot hosts/node/test/*.test.mjs
	@echo "Node tests passed"

bench: $(NODE_BUILT)
