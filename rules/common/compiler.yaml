# What becomes of the compiler's flags on their way to libclang. docs/rules.md describes the keys.
# The last rule that matches counts. A flag that none matches is left out, and the report names it.
compiler: gcc and clang

parser_flags:
  # libclang 19 takes these for fewer kinds of member than newer compilers do. They only feed
  # bounds checks.
  - -D__counted_by__(member)=
  - -Dcounted_by(member)=
  # A builtin of clang 22, whose number only picks an allocator's cache.
  - -D__builtin_infer_alloc_token(...)=0UL
  # Linux 4.19 and 4.20 define it for gcc alone.
  - -Dasm_volatile_goto(x...)=asm goto(x)

flags:
  - match:
      - '-W(?!p,).*|-w|-pedantic.*|-Q.*|-c|-pipe|-v|-g.*|-pg?|-save-temps.*|--param.*|--(gcc-toolchain|prefix|ld-path)=.*'
      - '-M(M?D|P)?|-M[FTQ].*|-o.*|-mllvm.*|-x ?c|-B.*|-(no-)?integrated-as'
      - '-f(no-)?(diagnostics-.*|color-diagnostics|message-length=.*|max-errors=.*|error-limit=.*|dump-.*|opt-info.*)'
      - '-f(no-)?((debug|file|macro)-prefix-map=.*|debug-.*|dwarf.*|var-tracking.*|emit-struct-debug-.*|eliminate-unused-debug-.*)'
      - '-f(no-)?(integrated-as|verbose-asm|ident|addrsig|stack-usage|use-ld=.*|record-gcc-switches|random-seed=.*)'
    reason: Messages, debugging information, tools and output files.
  - match:
      - '-f(no-)?(align-.*|min-function-alignment=.*|(function|data)-sections|common|plt|(asynchronous-)?unwind-tables|exceptions)'
      - '-f(no-)?(omit-frame-pointer|optimize-sibling-calls|jump-tables|conserve-stack|toplevel-reorder|unit-at-a-time|merge-.*|zero-initialized-in-bss)'
      - '-f(no-)?(.*inlin(e|ing)(-.*)?|ipa-.*|tree-.*|sched.*|reorder-.*|unroll-.*|.*vectorize|gcse.*|code-hoisting|split-.*|peephole2?|modulo-sched.*)'
      - '-f(no-)?(strict-(aliasing|overflow|flex-arrays.*)|wrapv.*|delete-null-pointer-checks|allow-store-data-races|allocation-dce|builtin-wcslen)'
      - '-f(no-)?(stack-(check|clash-protection|protector.*)|trivial-auto-var-init.*|zero-(call-used-regs|init-padding-bits)=.*)'
      - '-f(no-)?(patchable-function-entry=.*|profile-.*|test-coverage|auto-profile.*|coverage-.*|condition-coverage|live-patching.*)'
      - '-f(no-)?(.*lto.*|visibility=.*|basic-block-.*|unique-.*|fixed-.*|call-(saved|used)-.*|global-merge|direct-access-external-data)'
      - '-f(no-)?(sanitize.*|asan-.*|alloc-token-.*|plugin.*|randomize-layout-seed.*|experimental-late-parse-attributes)'
      - '-enable-trivial-auto-var-init-zero-.*'
      - '-m(no-)?(tune=.*|(preferred-)?stack-(boundary|alignment|protector-guard.*)=.*|incoming-stack-boundary=.*|stackrealign|red-zone|regparm=.*)'
      - '-m(no-)?(indirect-branch.*|function-return=.*|retpoline.*|harden-sls=.*|skip-rax-setup|accumulate-outgoing-args|global-merge|apx.*)'
      - '-m(no-)?(record-mcount|nop-mcount|fentry|(omit-)?leaf-frame-pointer|omit-leaf-frame-pointer|outline.*|fp-ret-in-387|direct-extern-access)'
      - '-m(no-)?(branch-protection=.*|sign-return-address=.*|fix-.*|pc-relative-literal-loads|strict-align|relax|save-restore|explicit-relocs|riscv-attribute)'
      - '-freg-struct-return|-mabi=lp64|-mlittle-endian|-EL|-mcmodel=.*'
    reason: These choose the code that is generated, the order of fields or checks at run time, and no value.

  - match:
      - '-[DU].+|-undef|-nostdinc|-std=.*|-ansi|-trigraphs|-O(.|fast)?|--target=.*|-m(16|32|64|x32)|-mbig-endian'
      - '-f(no-)?((un)?signed-(char|bitfields)|short-(wchar|enums)|pack-struct.*|ms-extensions|gnu89-inline|dollars-in-identifiers|asm)'
      - '-f(no-)?(freestanding|hosted|builtin|builtin-(?!wcslen).*|PIE|pie|PIC|pic|cf-protection.*)'
      - '-m(no-)?(sse[\d.a]*|ssse3|avx\w*|mmx|3dnow|80387|soft-float|hard-float|general-regs-only|ms-bitfields)'
      - '-fsanitize=(kernel-(hw)?address|kernel-memory|thread)'
    becomes: '\0'
    reason: These change the language, its types or the macros that are defined.
  - match: '-m(arch|cpu)=(i.86|x86-64(-v\d)?|native|(armv[\d.]+-a|generic)(\+\w+)*)'
    becomes: '\0'
    reason: It defines macros. libclang may not know a particular CPU's name, so that is reported.

  - match: '-fms-anonymous-structs|-fplan9-extensions'
    becomes: -fms-extensions
    reason: libclang 19 has tagged anonymous members only under this name.
  - match: '(-D_*KBUILD_(?:MODFILE|BASENAME|MODNAME))=.*".*'
    becomes: '\1="kernel"'
    reason: These only name the file in strings. With one value, all files can share their headers.
  - match: '(-D_*KBUILD_(?:MODFILE|BASENAME|MODNAME))=[^"]*'
    becomes: '\1=kernel'
    reason: Likewise.
  - match: -DLATENT_ENTROPY_PLUGIN
    reason: A gcc plugin declares what this macro refers to.
  - match: -DGCC_PLUGINS
    reason: It only includes an empty header, which building the plugins leaves as a time stamp.
  - match: -DWARN_CONTEXT_ANALYSIS
    reason: It turns on annotations about locks, which libclang 19 does not know.
