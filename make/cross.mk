# The engine's tests on other platforms. With TEST262=CHECKOUT they run that suite too.
#
#   make test-aarch64   needs Debian's clang-22, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user
#   make test-musl      needs Debian's musl-tools

# Debian's cross GCC is too old for C23, so it only lends its linker and libraries.
AARCH64_CC ?= $(CLANG) --target=aarch64-linux-gnu
MUSL_CC ?= env REALGCC=gcc musl-gcc
CMOCKA := $(BUILD)/cmocka
KERNEL_HEADERS := $(BUILD)/kernel-headers
CROSS_TESTS = LDFLAGS=-static CMOCKA_SOURCE=$(CMOCKA) engine-tests

.PHONY: test-aarch64 test-musl

# qemu-user refuses to install a system-call filter, and is slow to fork.
test-aarch64: $(CMOCKA)
	@+$(call IN_BUILD,aarch64) CC='$(AARCH64_CC)' CPPFLAGS='-Werror -isystem $(CMOCKA)/include' \
		EMULATOR=qemu-aarch64 UNIT_TESTS_LEFT_OUT=seccomp_test QUICK_STOPS='tests/scripts/host --density 5' $(CROSS_TESTS)

test-musl: $(CMOCKA) $(KERNEL_HEADERS)
	@+$(call IN_BUILD,musl) CC='$(MUSL_CC)' \
		CPPFLAGS='-Werror -isystem $(CMOCKA)/include -isystem $(KERNEL_HEADERS)' $(CROSS_TESTS)

# Debian has no cmocka for musl, so its source package is fetched, with apt's lists kept apart from the system's.
$(CMOCKA): APT = apt-get -qq -o Dir::Etc::SourceList=$$PWD/sources -o Dir::Etc::SourceParts=- \
	-o Dir::State::Lists=$$PWD/lists -o Dir::Cache=$$PWD
$(CMOCKA):
	@rm -rf $@.part && mkdir -p $@.part/lists/partial
	@cd $@.part && apt-get indextargets --format 'deb-src $$(REPO_URI) $$(RELEASE) main' | sort -u >sources && \
		$(APT) update && $(APT) source --download-only cmocka && tar -xf cmocka_*.orig.tar.xz --strip-components=1
	@mv $@.part $@

# musl-gcc sees no header of the system's, and the worker needs the kernel's.
$(KERNEL_HEADERS):
	@mkdir -p $@
	@ln -s /usr/include/linux /usr/include/asm-generic "/usr/include/$$(uname -m)-linux-gnu/asm" $@
