# Intl's tables, and the comparisons of the platform with Node and with web-platform-tests.

# `make intl-tables` writes the tables again from the publishers' packages: CLDR and Unicode's from npm, and
# Debian's newest tzdata, unless ZONEINFO names a folder of compiled zones.
ZONEINFO ?= $(BUILD)/tzdata/usr/share/zoneinfo

.PHONY: intl-tables compare-node compare-wpt
intl-tables: tools/intl/node_modules $(ZONEINFO)/tzdata.zi
	node tools/intl/generate.js $(ZONEINFO)

tools/intl/node_modules: tools/intl/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

$(BUILD)/tzdata/usr/share/zoneinfo/tzdata.zi:
	@mkdir -p $(BUILD)/tzdata
	cd $(BUILD)/tzdata && apt-get download -qq tzdata && dpkg --extract tzdata_*.deb .

# `make compare-node` installs Node from conda-forge, unless REFERENCE_NODE names one. COMPARE takes flags:
#
#   make compare-node COMPARE='--only Collator --count 500 --seed 2 --show 20'
REFERENCE_NODE ?= $(BUILD)/node/bin/node

compare-node: $(BUILD)/cordon $(REFERENCE_NODE)
	$(REFERENCE_NODE) tests/compare/node.mjs --cordon $< $(COMPARE)

$(BUILD)/node/bin/node:
	micromamba create -q -y -p $(abspath $(BUILD)/node) -c conda-forge nodejs=26

compare-wpt: $(BUILD)/cordon
	$(if $(WPT_URL),,$(error Give web-platform-tests' folder of URL data, as in `make $@ WPT_URL=../wpt/url/resources`))
	@$< run tests/compare/wpt.js --global parsing=$(WPT_URL)/urltestdata.json --global setters=$(WPT_URL)/setters_tests.json
