# As much of kbuild as pteflow asks for, for the miniature kernel.
MAKEFLAGS += -rR
ifndef srctree
export srctree := $(CURDIR)
.PHONY: $(MAKECMDGOALS) in-output
$(MAKECMDGOALS): in-output
	@:
in-output:
	$(MAKE) -C $(O) -f $(srctree)/Makefile $(MAKECMDGOALS)
else
export SRCARCH := x86
export FLAGS := -nostdinc -I$(srctree)/arch/x86/include -I$(srctree)/include -Iinclude \
	-include include/generated/autoconf.h -std=gnu11 $(KCFLAGS)
PROBE := $(shell sh $(srctree)/scripts/probe.sh)
-include include/config/auto.conf
OPTION := $(CONFIG_A)
build := -f $(srctree)/scripts/Makefile.build obj
build-dir := $(or $(M),.)

.PHONY: defconfig olddefconfig syncconfig prepare scripts modules $(build-dir)
defconfig:
	cp $(srctree)/defconfig .config
olddefconfig:
syncconfig:
	mkdir -p include/config include/generated
	cp .config include/config/auto.conf
	sed -n 's/^\(CONFIG_.*\)=y/#define \1 1/p' .config >include/generated/autoconf.h
prepare: scripts tools/objtool
	touch include/generated/asm-offsets.h
	sed 's/^/#define /' $(srctree)/calls.tbl >include/generated/calls.h
	sh $(srctree)/include/linux/host.h
scripts:
	needs-a-library-that-is-not-installed
$(build-dir): prepare
	$(MAKE) $(build)=$@
endif
