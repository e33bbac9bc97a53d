# `make package-tests` tries real npm packages, which it installs under $(PACKAGES_DIR). It is no part of `make test`.

PACKAGES_DIR ?= $(BUILD)/packages

.PHONY: package-tests
package-tests: $(BUILD)/cordon $(PACKAGES_DIR)/node_modules
	CORDON_BUILD='$(BUILD)' CORDON_PACKAGES='$(PACKAGES_DIR)' node --test --test-reporter=spec tests/packages/*.test.mjs

$(PACKAGES_DIR)/node_modules: tests/packages/package.json
	@mkdir -p $(@D)
	cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@
