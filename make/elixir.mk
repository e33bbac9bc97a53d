# The Elixir package. mix.exs builds `elixir-native`, and copies the two files into the application.

ERTS_INCLUDE ?= $(shell erl -noshell -eval \
	'io:format("~ts/erts-~s/include", [code:root_dir(), erlang:system_info(version)]), halt().')
NIF_SOURCES := $(wildcard hosts/elixir/native/*.c)
NIF_OBJECTS := $(NIF_SOURCES:%.c=$(BUILD)/%.o)
# The VM supplies the enif_ functions as it loads the library.
Darwin_NIF_FLAGS := -undefined dynamic_lookup

.PHONY: elixir-native
elixir-native: $(BUILD)/cordon $(BUILD)/cordon_nif.so

$(BUILD)/cordon_nif.so: $(NIF_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $($(shell uname)_NIF_FLAGS) -o $@ $^ $(LDLIBS)

$(NIF_OBJECTS) $(NIF_OBJECTS:.o=.tidy): private REQUIRED_FLAGS += -isystem '$(ERTS_INCLUDE)'

-include $(NIF_OBJECTS:.o=.d)

# ---- Checks. Mix gets the objects that are already built, and keeps its own files beside them. ----

# Schedulers that spin while they wait would take a core from the checks that run beside them.
MIX = CORDON_BUILD='$(BUILD)' MIX_BUILD_ROOT='$(abspath $(BUILD))/mix' LC_ALL=C.UTF-8 MAKEFLAGS= \
	ERL_FLAGS='$(MIX_ERL_FLAGS)' mix
MIX_ERL_FLAGS := +sbwt none +sbwtdcpu none +sbwtdio none
ELIXIR_BEAMS := $(BUILD)/mix/test/lib/cordon/ebin

.PHONY: elixir-compile elixir-tests elixir-load lint-elixir lint-elixir-types
checks: elixir-tests
lint: lint-elixir lint-elixir-types
lint-tidy: $(NIF_OBJECTS:.o=.tidy)

elixir-compile: elixir-native
	@MIX_ENV=test $(MIX) compile --warnings-as-errors >$(BUILD)/$@.log 2>&1 || { cat $(BUILD)/$@.log; exit 1; }

elixir-tests: elixir-compile
	@$(MIX) test --warnings-as-errors >$(BUILD)/$@.log 2>&1 || { cat $(BUILD)/$@.log; exit 1; }
	@echo "elixir tests passed"

lint-elixir:
	@$(MIX) format --check-formatted

lint-elixir-types: elixir-compile
	@LC_ALL=C.UTF-8 ERL_FLAGS='$(MIX_ERL_FLAGS)' elixir hosts/elixir/dialyze.exs $(ELIXIR_BEAMS) $(BUILD)/elixir.plt

bench: elixir-compile

elixir-load: elixir-compile
	@elixir -pa $(ELIXIR_BEAMS) bench/hosts/elixir_load.exs
