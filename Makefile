# `make` builds the command with nothing but GCC 16 or Clang 22. Every other target lives in make/.

BUILD ?= build
CFLAGS ?= -O2 -DNDEBUG

# The collector finds cells through pointers on the native stack, so the optimizer must keep a
# pointer inside each cell that is in use. GCC's induction variable pass does not.
COMPILER := $(if $(findstring clang,$(shell $(CC) --version)),clang,gcc)
gcc_FLAGS := -fno-ivopts
gcc_INTERPRETER_FLAGS := -fno-tree-slp-vectorize -fno-gcse -fno-crossjumping -fno-tree-tail-merge

REQUIRED_FLAGS := -std=c23 -D_GNU_SOURCE -Iinclude -Isrc -Wall -Wextra -fPIC -fvisibility=hidden \
	-fno-strict-aliasing -fno-math-errno -ffp-contract=off $($(COMPILER)_FLAGS)
LDLIBS := -lm -pthread

SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter src/cli/%,$(SOURCES)))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/%,$(SOURCES)))

.PHONY: all clean
all: $(BUILD)/cordon

$(BUILD)/cordon: $(COMMAND_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(REQUIRED_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/src/runtime/interpreter.o: REQUIRED_FLAGS += $($(COMPILER)_INTERPRETER_FLAGS)

clean:
	rm -rf $(BUILD)

-include $(COMMAND_OBJECTS:.o=.d) $(LIBRARY_OBJECTS:.o=.d)
include $(sort $(wildcard make/*.mk))
