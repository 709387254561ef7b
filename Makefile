# Plain `make` works from a clone. ./configure is optional, and only writes config.mk.
# The targets for tests, checks and benchmarks are in tests/tests.mk.

# Not from the environment, where such names are common: `make clean` removes BUILD.
srcdir = .
BUILD = build

-include config.mk

prefix ?= /usr/local
exec_prefix ?= $(prefix)
bindir ?= $(exec_prefix)/bin
libdir ?= $(exec_prefix)/lib
includedir ?= $(prefix)/include
datarootdir ?= $(prefix)/share
mandir ?= $(datarootdir)/man
bashcompletiondir ?= $(datarootdir)/bash-completion/completions
zshcompletiondir ?= $(datarootdir)/zsh/site-functions
fishcompletiondir ?= $(datarootdir)/fish/vendor_completions.d

ifneq ($(words $(srcdir) $(BUILD)),2)
$(error make cannot use a srcdir or BUILD with a space in it; give a relative path or a link)
endif

CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config
STRIP ?= strip
INSTALL ?= install

VERSION := $(shell sed -n 's/^.define MSPRINT_VERSION "\(.*\)"/\1/p' $(srcdir)/include/msprint.h)
SONAME := libmsprint.so.$(firstword $(subst ., ,$(VERSION)))
SHARED := libmsprint.so.$(VERSION)

# The optional libraries are in src/libraries.txt. Each WITH_NAME is yes, no, or unset to look.
CHOICES = $(foreach each,$(sort $(filter WITH_%,$(.VARIABLES))),$(each)=$($(each)))
LIBRARIES_H = $(BUILD)/generated/libraries.h
ifndef DEPENDENCY_CFLAGS
DEPENDENCY_CFLAGS := $(shell for each in zlib $$(awk '/^[A-Z]/ { print $$4 }' \
	$(srcdir)/src/libraries.txt); do $(PKG_CONFIG) --cflags-only-I $$each 2>/dev/null; done)
endif

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wundef -Wno-overlength-strings -Wno-enum-float-conversion
OWN_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/include -I$(srcdir)/src \
	-I$(BUILD)/generated -include $(LIBRARIES_H) $(DEPENDENCY_CFLAGS)
# A fused multiply-add would round differently from ms_print.
OWN_CFLAGS = -std=c11 -pthread -fPIC $(INTERPOSITION) -ffp-contract=off $(WARNINGS)
# Link-time optimization would undo the hiding of the static library's internal names.
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -fno-lto
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

# Only the command is built for macOS: the libraries' rules need an ELF linker.
ifeq ($(findstring __APPLE__,$(shell $(CC) -dM -E -x c - </dev/null 2>/dev/null)),)
INTERPOSITION = -fno-semantic-interposition
OWN_LIBS = -lz -ldl -pthread
LIBRARIES = $(BUILD)/libmsprint.a $(BUILD)/libmsprint.so
else
OWN_LIBS = -lz -liconv
LIBRARIES =
endif
PRODUCTS = $(BUILD)/msprint $(LIBRARIES)

# `sudo make install` has neither the flags nor the environment of the build, and must not redo it.
INSTALLS = install install-strip install-ms_print
IN_TURN = $(INSTALLS) uninstall clean distclean dist distcheck bench samples
WANTS_STRIP = $(findstring install-strip,$(MAKECMDGOALS))
OTHER_GOALS = $(filter-out $(INSTALLS),$(or $(MAKECMDGOALS),all))
UNBUILT = $(filter-out $(wildcard $(PRODUCTS)),$(PRODUCTS))
RECHECK := $(if $(OTHER_GOALS)$(UNBUILT),FORCE)

objects_of = $(patsubst $(srcdir)/%.c,$(BUILD)/%.o,$(sort $(wildcard $(1:%=$(srcdir)/%/*.c) \
	$(1:%=$(srcdir)/%/*/*.c))))
CORE_OBJECTS := $(call objects_of,$(addprefix src/,base model input parse analyze check render))
API_OBJECTS := $(call objects_of,src/api)
# In the command, and never in the library.
INTERACTIVE_OBJECTS := $(call objects_of,src/record src/tui)
CLI_OBJECTS := $(call objects_of,src/cli) $(INTERACTIVE_OBJECTS)
CORE = $(BUILD)/core.a

.PHONY: all setup demo clean distclean $(INSTALLS) uninstall dist FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

# The goals after `setup` go to a second make, which finds the libraries that setup installed.
# `make setup GOALS=...` installs for those goals without making them.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(LATER_GOALS)
setup:
	@BUILD=$(BUILD) sh $(srcdir)/tests/setup.sh $(LATER_GOALS) $(GOALS)
	$(if $(LATER_GOALS),@$(MAKE) --no-print-directory $(LATER_GOALS))
$(LATER_GOALS): setup
	@:
# These write or remove what other goals use, so with any of them the goals are made in turn.
else ifneq ($(and $(word 2,$(MAKECMDGOALS)),$(filter $(IN_TURN),$(MAKECMDGOALS))),)
.PHONY: in-turn $(MAKECMDGOALS)
in-turn:
	@for goal in $(MAKECMDGOALS); do \
		$(MAKE) --no-print-directory $$goal WANTS_STRIP=$(WANTS_STRIP) || exit; done
$(sort $(MAKECMDGOALS)): in-turn
	@:
else

all: $(PRODUCTS)

# Changes only when the commands do, so that new flags or libraries rebuild everything.
$(BUILD)/commands: export COMMANDS = $(COMPILE) $(LDFLAGS) $(LIBS) $(CHOICES)
$(BUILD)/commands: $(RECHECK)
	@mkdir -p $(@D)
	@printf '%s\n' "$$COMMANDS" | cmp -s - $@ || printf '%s\n' "$$COMMANDS" >$@

# While a library is missing, each build looks for it again.
$(LIBRARIES_H): $(srcdir)/src/libraries.txt $(srcdir)/src/libraries.sh $(BUILD)/commands \
		$(shell grep -qs 'not found' $(LIBRARIES_H) && echo $(RECHECK))
	@mkdir -p $(@D)
	@$(CHOICES) PKG_CONFIG='$(PKG_CONFIG)' sh $(srcdir)/src/libraries.sh \
		$(CC) $(DEPENDENCY_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) >$@.new
	@if [ "$?" = FORCE ] && cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/%.o: $(srcdir)/%.c $(LIBRARIES_H)
	@mkdir -p $(@D)
	$(COMPILE) $(if $(filter tests/%,$*),-I$(srcdir)/tests) -MMD -MP -c -o $@ $<

# The files of the HTML page, as lists of bytes for #include.
PAGE_FILES := $(patsubst $(srcdir)/src/render/%,$(BUILD)/generated/%.inc, \
	$(filter-out %.c %.h,$(wildcard $(srcdir)/src/render/page/*)))
$(BUILD)/generated/%.inc: $(srcdir)/src/render/%
	@mkdir -p $(@D)
	od -An -v -tx1 $< | sed 's/ \([0-9a-f][0-9a-f]\)/0x\1,/g' >$@
$(CORE_OBJECTS): | $(PAGE_FILES)

$(CORE): $(CORE_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/msprint: $(CLI_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(OWN_LIBS) $(LIBS)

$(BUILD)/$(SHARED): $(API_OBJECTS) $(CORE) $(srcdir)/src/api/libmsprint.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=$(filter %.map,$^) -o $@ \
		$(API_OBJECTS) $(CORE) $(OWN_LIBS) $(LIBS)

$(BUILD)/libmsprint.so: $(BUILD)/$(SHARED)
	ln -sf $(SHARED) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# One object in which only the public names are global, so that none can clash with a program's.
$(BUILD)/libmsprint.a: $(API_OBJECTS) $(CORE)
	$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib -o $(BUILD)/libmsprint.o $^
	$(OBJCOPY) -w -G 'msprint_*' -G '__x86.get_pc_thunk.*' $(BUILD)/libmsprint.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/libmsprint.o

demo: $(BUILD)/msprint
	$(BUILD)/msprint $(srcdir)/samples/cache.massif

COMPLETION = $(srcdir)/src/cli/completion/msprint
$(foreach each,DESTDIR prefix bindir libdir includedir mandir bashcompletiondir zshcompletiondir \
	fishcompletiondir srcdir BUILD COMPLETION INSTALL STRIP WANTS_STRIP LIBRARIES OWN_LIBS SHARED \
	SONAME VERSION, $(eval $(INSTALLS) uninstall: export $(each) := $$($(each))))

$(INSTALLS): all
$(INSTALLS) uninstall:
	@sh $(srcdir)/src/install.sh $@

DIST = msprint-$(VERSION)
DIST_FILES = Makefile configure.ac README NEWS LICENSE .clang-format .clang-tidy \
	include man samples src tests
# The last commit's time in a clone; in a release, the time that its files were given.
SOURCE_DATE_EPOCH ?= $(shell cd $(srcdir) && \
	{ [ -e .git ] && git log -1 --format=%ct || date -r configure.ac +%s; })

dist:
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)/dist/$(DIST)
	tar -C $(srcdir) --exclude=node_modules -cf - $(DIST_FILES) | tar -C $(BUILD)/dist/$(DIST) -xf -
	cd $(BUILD)/dist/$(DIST) && autoconf && rm -r autom4te.cache
	tar -C $(BUILD)/dist --format=ustar --sort=name --mtime=@$(SOURCE_DATE_EPOCH) --owner=0 \
		--group=0 --numeric-owner --mode=u=rwX,go=rX,a-s -cf $(BUILD)/dist/$(DIST).tar $(DIST)
	gzip -9n <$(BUILD)/dist/$(DIST).tar >$(DIST).tar.gz

clean:
	rm -rf $(BUILD)

distclean: clean
	rm -rf config.mk config.log config.status autom4te.cache

include $(srcdir)/tests/tests.mk
-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d)

endif
