# Tests, checks and benchmarks; included by the Makefile. tests/README describes them.

TESTS = $(srcdir)/tests
.PHONY: test-programs check check-unit check-scripts check-exports check-sanitizers check-cross \
	check-emulated check-systems distcheck fuzz bench lint samples

SUPPORT_OBJECTS := $(call objects_of,tests/support)
UNIT_TESTS := $(basename $(call objects_of,tests/unit))
TOOLS := $(basename $(call objects_of,tests/tools))
SCRIPTS := $(sort $(wildcard $(TESTS)/cli/*.sh $(TESTS)/oracle/*.sh))
absolute = '$(subst ','\'',$(abspath $(1)))'
PLACES = BUILD=$(call absolute,$(BUILD)) SOURCE=$(call absolute,$(srcdir))
RUN = $(PLACES) CC='$(CC)' MAKE='$(MAKE_COMMAND)' sh $(TESTS)/run.sh

$(UNIT_TESTS): %: %.o $(SUPPORT_OBJECTS) $(INTERACTIVE_OBJECTS) $(API_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ -lcmocka $(OWN_LIBS) $(LIBS)

$(TOOLS): %: %.o $(filter-out %/unit.o,$(SUPPORT_OBJECTS)) $(API_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(LIBS)

FAULTY = $(BUILD)/tests/faults/msprint
$(FAULTY): $(BUILD)/tests/faults/inject.o $(CLI_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(LIBS) \
		$(foreach each,malloc calloc realloc read pread64 write,-Wl,--wrap=$(each))

test-programs: $(UNIT_TESTS) $(TOOLS) $(FAULTY)

check: all test-programs
	@$(RUN) $(UNIT_TESTS) $(SCRIPTS)

check-unit: $(UNIT_TESTS)
	@$(RUN) $(UNIT_TESTS)

# `make check-scripts SCRIPTS=tests/cli/top.sh` runs one.
check-scripts: $(BUILD)/msprint $(TOOLS) $(FAULTY)
	@$(RUN) $(SCRIPTS)

check-exports: $(BUILD)/msprint $(TOOLS)
	@$(RUN) $(sort $(wildcard $(TESTS)/exports/*.sh))

check-sanitizers:
	$(MAKE) BUILD=$(BUILD)/address check-unit check-scripts \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
	$(MAKE) BUILD=$(BUILD)/thread check-unit check-scripts CFLAGS='-O1 -g -fsanitize=thread' \
		SCRIPTS=$(TESTS)/cli/threads.sh

# NEON, 32 bits, and big-endian.
CROSS_TARGETS = aarch64 i686 s390x
check-cross:
	+$(PLACES) MAKE='$(MAKE)' sh $(TESTS)/cross/run.sh $(CROSS_TARGETS)

# Other operating systems, as zig names them.
SYSTEMS = aarch64-macos x86_64-freebsd
check-systems:
	+$(PLACES) MAKE='$(MAKE)' sh $(TESTS)/cross/systems.sh $(SYSTEMS)

check-emulated: $(BUILD)/msprint $(TOOLS)
	@$(RUN) $(addprefix $(TESTS)/,oracle/generated.sh oracle/files.sh cli/threads.sh)

distcheck:
	@$(RUN) $(TESTS)/release/installed.sh

bench: $(BUILD)/msprint $(TOOLS)
	$(MAKE) BUILD=$(BUILD)/zlib-only WITH_ISAL=no $(BUILD)/zlib-only/msprint
	$(PLACES) sh $(TESTS)/bench/run.sh $(BENCHMARKS)

samples: $(BUILD)/msprint
	sh $(srcdir)/samples/record.sh
	cd $(srcdir)/samples && $(call absolute,$<) export cache.massif -o cache.svg

# Each target in tests/fuzz runs for FUZZ_SECONDS. `make fuzz FUZZERS=massif` runs one.
FUZZERS = $(basename $(notdir $(wildcard $(TESTS)/fuzz/*.c)))
FUZZ_SECONDS = 600
$(basename $(call objects_of,tests/fuzz)): %: %.o $(BUILD)/tests/support/exercise.o $(CORE)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(OWN_LIBS) $(LIBS)

fuzz: $(BUILD)/msprint $(TOOLS)
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang $(FUZZERS:%=$(BUILD)/fuzz/tests/fuzz/%) \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	$(PLACES) \
		sh $(TESTS)/fuzz/run.sh $(FUZZ_SECONDS) $(FUZZERS)

C_FILES = $(wildcard $(addprefix $(srcdir)/,include/*.h src/*/*.[ch] src/*/*/*.[ch] \
	tests/*/*.[ch] tests/*/*.cpp samples/*.c samples/*.cpp))

# `make tidy/src/base/text.c` checks one file.
tidy/%.c: $(PAGE_FILES) $(LIBRARIES_H)
	clang-tidy --quiet $*.c -- $(OWN_CPPFLAGS) -I$(TESTS) -std=c11
tidy/%.cpp:
	clang-tidy --quiet $*.cpp -- -I$(srcdir)/include -std=c++17

lint: $(CORE_OBJECTS) $(API_OBJECTS) $(addprefix tidy/,$(filter-out %.h,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	cd $(srcdir) && shellcheck -x .ci/run samples/*.sh src/*.sh tests/*.sh tests/*/*.sh \
		src/cli/completion/*.bash
	mandoc -Tlint -Wwarning $(srcdir)/man/*
	sh $(TESTS)/layers.sh $(srcdir)/src $(CORE_OBJECTS) $(API_OBJECTS)
