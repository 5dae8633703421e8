# Makes `make prepare` generate the headers and little else. Every make reads this before kbuild's
# own files.

# objtool, modpost and their kin make no header. They take longer than all the rest, and need libelf,
# OpenSSL or pahole.
MAKE := $(MAKE) -o scripts -o archscripts -o gcc-plugins -o headers
tools/%: ;
override has_libelf := 1
ifeq ($(obj),scripts/mod)
override always :=
override always-y :=
endif
# Old kernels build the purgatory here.
ifeq ($(obj),arch/x86/purgatory)
override if_changed :=
override if_changed_rule :=
override if_changed_dep :=
endif

# The compiler's plugins are among those tools, and no offset that they change is a flag.
override GCC_PLUGINS_CFLAGS :=
override RANDSTRUCT_CFLAGS :=
override KSTACK_ERASE_CFLAGS :=
ifeq ($(obj),)
override CONFIG_RUST :=
# fixdep is the one tool that is needed.
archprepare: scripts_basic
endif

# With a stranger's headers in the tree, no program is built that could include one and then run.
ifneq ($(and $(PTEFLOW_READABLE),$(filter-out scripts/basic,$(obj))),)
override HOSTCC := false
endif
