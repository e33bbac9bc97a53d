# The static and shared libraries, and `make install`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/^\#define CORDON_VERSION "\(.*\)"/\1/p' include/cordon.h)
# Before 1.0 each minor version may change the binary interface.
SONAME := libcordon.so.$(basename $(VERSION))

.PHONY: libraries install uninstall
libraries: $(BUILD)/libcordon.a $(BUILD)/libcordon.so

# The objects are joined into one, so that the names which they share can be made local to it.
$(BUILD)/libcordon.a: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib -o $(BUILD)/libcordon.o $^
	$(OBJCOPY) --wildcard --keep-global-symbol='cordon_*' $(BUILD)/libcordon.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/libcordon.o

$(BUILD)/libcordon.so: $(LIBRARY_OBJECTS) make/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script=make/exports.map -o $@ \
		$(LIBRARY_OBJECTS) $(LDLIBS)

install: $(BUILD)/cordon libraries
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 755 $(BUILD)/cordon '$(DESTDIR)$(PREFIX)/bin'
	install -m 644 $(wildcard include/*.h) '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(BUILD)/libcordon.a '$(DESTDIR)$(LIBDIR)'
	install -m 755 $(BUILD)/libcordon.so '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libcordon.so'
	{ printf 'prefix=%s\nlibdir=%s\nversion=%s\n' '$(PREFIX)' '$(LIBDIR)' '$(VERSION)'; cat make/cordon.pc.in; } \
		>'$(DESTDIR)$(LIBDIR)/pkgconfig/cordon.pc'

uninstall:
	cd '$(DESTDIR)$(PREFIX)' && rm -f bin/cordon $(wildcard include/*.h)
	cd '$(DESTDIR)$(LIBDIR)' && rm -f libcordon.a libcordon.so $(SONAME) pkgconfig/cordon.pc
