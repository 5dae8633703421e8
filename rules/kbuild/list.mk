# Makes `make -n .pteflow` print the compiler's command for each C file, and go no further.
# Every make reads this before kbuild's own files.

# The folder of the dry run has no tools or generated headers, and needs none.
MAKE := $(MAKE) -o prepare -o scripts -o modules -o vmlinux -o include/config/auto.conf
scripts/%: ;
tools/%: ;
arch/$(SRCARCH)/tools/%: ;

# With -n this is only printed. For a makefile that is missing it is run, and fails.
.DEFAULT: ; @false PTEFLOW_MISSING $@

# Whatever is built already, and whichever rule compiles the file.
pteflow_command = $(if $(filter %.c,$<),$(if $(filter host% user%,$(1)),,$(pteflow_folder)$(cmd_$(1))))
# A module's commands run in its own folder or in the kernel's, depending on the version.
pteflow_folder = $(if $(M),: PTEFLOW_FOLDER $(CURDIR);)
override cmd = $(if $(findstring $$(MAKE),$(value cmd_$(1))),$(cmd_$(1)),$(pteflow_command))
override if_changed = $(pteflow_command)
override if_changed_dep = $(pteflow_command)
override if_changed_rule = $(pteflow_command)

# These are costly to work out, and change no C.
override obj-dirs :=
override modname := kernel
override cmd_objtool :=
override cc-disable-warning :=
# Kernels before 5.11 stop without libelf.
override has_libelf := 1

ifneq ($(M),)
# kbuild would try the compiler's options in the module's folder.
override TMPOUT = $(TMPDIR)/.tmp_$$$$
endif

ifeq ($(obj),)
# The folders have had three names.
.SECONDEXPANSION:
.pteflow: $$(build-dir) $$(build-dirs) $$(vmlinux-dirs) $$(if $$(build),$$(addprefix .pteflow/,$$(PTEFLOW_IMAGES)))
.PHONY: .pteflow
.pteflow/%: ; $(MAKE) $(build)=$(*D) $*
endif
