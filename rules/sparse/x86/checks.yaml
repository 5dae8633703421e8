# What the sparse engine looks for. docs/engines.md describes the keys.
sparse: x86
marker: restricted entry_bits

flags:
  # What kbuild's CHECKFLAGS add to the compiler's flags.
  - --arch=x86
  - -D__linux__
  - -D__STDC__
  # Newer kernels use it, and sparse 0.6.4 does not know it.
  - -D__typeof_unqual__=__typeof__

keywords: [_PAGE_, pte_val, pmd_val, pud_val, p4d_val, pgd_val, pgprot_val, pte_flags, pmd_flags,
           pud_flags, p4d_flags, pgd_flags, __pgprot]

# A run costs as much as ten semantic patches, so it is kept to the statements whose types stand
# in another file. The first pick only names the shapes that the others use.
picks:
  - '(?(DEFINE)(?<parens>\((?:[^()]++|(?&parens))*+\))(?<read>\bp(?:te|md|ud|4d|gd|gprot)_(?:val|flags)(?&parens))(?<value>(?&read)(?:\s*&\s*_PAGE_NX)?|(?:\w+\s*&\s*)?_PAGE_NX))(*F)'
  # Into a member, or a variable whose type is a name of its own.
  - '(?:->|\.)(?!p(?:te|md|ud|4d|gd|gprot)\b)\w+\s*\|?=\s*(?&value)\s*[;,]'
  - '^\s*(?!\w+val_t|long|bool|u64|return)\w+ \w+ = (?&value);'
  # Out of a function that is not declared to return an entry value.
  - '^(?![^(\n]*(?:val_t|bool|u64))\w[^(\n]*(?&parens)\s*\{(?:(?!^\})[\s\S])*?\breturn\s+(?&value);'
  # Into a function other than those that print it or make an entry of it.
  - '\b(?!(?:if|while|(?:un)?likely|WARN\w*|\w*BUG_ON|pr_\w+|\w*print\w*|trace_\w+|__p(?:te|md|ud|4d|gd|gprot)|protval_\w+)\b)\w++\((?:(?:[^(),;]++|(?&parens))*+,)*?\s*(?&value)\s*[,)]'
  # A cache mode or the number of a bit where flags belong.
  - '(?:[|&^]=|__pgprot\(|_flags\([^;,]*,)[\s~]*(?:_PAGE_(?:CACHE_MODE|BIT)_\w+|\w*pcm\w*|\w*cache_mode)\s*[;)]'

checks:
  - rule: flag-truncated
    warning: '(expected|left side has type) (unsigned |signed )?(int|short|char)\b[^;*]*; (got|right side has type) restricted entry_bits[^*]*$'
    message: an entry value goes into a type of 32 bits or fewer, which loses _PAGE_NX
    fix: use pteval_t or pgprotval_t, or cast if only the low half is wanted
  - rule: flag-truncated
    with: -m32
    warning: '(expected|left side has type) (unsigned )?long\b(?! long)[^;*]*; (got|right side has type) restricted entry_bits[^*]*$'
    message: an entry value goes into a long, which with PAE loses _PAGE_NX
    fix: use pteval_t or pgprotval_t, or cast if only the low half is wanted
  - rule: pat-format
    warning: '(expected|left side has type) restricted entry_bits[^;*]*; (got|right side has type) [^;]*(enum page_|restricted )cache_mode'
    message: a cache mode is used as flags, so other bits are set and the cache type is lost
    fix: convert it with cachemode2protval()
  - rule: flag-truncated
    warning: '(expected|left side has type) restricted entry_bits[^;*]*; (got|right side has type) restricted bit_number'
    message: the number of a bit is used as its flag, so other bits change and this one does not
    fix: use the _PAGE_ flag that goes with the _PAGE_BIT_ number
