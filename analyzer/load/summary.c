#include "load/summary.h"

enum { FILTER_PROBES = 7, FILTER_BITS_PER_WORD = 24, RECENT_WORDS = 1 << 15 };

typedef struct {
    Digest hash;
    uint32_t file; /* the last one that had it */
    bool is_vocabulary;
} RecentWord;

/* Words repeat so much that each is looked at about once. */
struct Summarizer {
    Pattern *vocabulary;
    uint32_t file;
    RecentWord recent[RECENT_WORDS];
};

Summarizer *summarizer_new(Pattern *vocabulary)
{
    Summarizer *summarizer = g_new0(Summarizer, 1);
    summarizer->vocabulary = vocabulary;
    return summarizer;
}

static size_t filter_bit(const Summary *summary, Digest word, unsigned probe)
{
    uint32_t mixed = (uint32_t)word + probe * (uint32_t)(word >> 32);
    return summary->filter_start * (size_t)8 +
           (size_t)((mixed * (uint64_t)summary->filter_bits) >> 32);
}

bool summary_may_mention(const Summary *summary, Digest word)
{
    for (unsigned probe = 0; probe < FILTER_PROBES; probe++) {
        size_t bit = filter_bit(summary, word, probe);
        if (!has_bit((uint8_t)summary->text[bit / 8], bit % 8))
            return false;
    }
    return true;
}

/* Returns whether it is of the vocabulary. */
static bool note_word(Summarizer *summarizer, Span word, GArray *words)
{
    Digest hash = word_hash(word);
    RecentWord *recent = &summarizer->recent[hash % RECENT_WORDS];
    if (recent->hash != hash)
        *recent = (RecentWord){
            hash, 0, pattern_next(summarizer->vocabulary, word.start, word.length, &(Match){0})};
    if (recent->file != summarizer->file)
        g_array_append_val(words, hash);
    recent->file = summarizer->file;
    return recent->is_vocabulary;
}

static void add_directive(GString *strings, const Scanner *scanner)
{
    g_string_append_c(strings, scanner->role == WORD_INCLUDE         ? DIRECTIVE_INCLUDE
                               : scanner->role == WORD_LOCAL_INCLUDE ? DIRECTIVE_LOCAL_INCLUDE
                                                                     : DIRECTIVE_MACRO);
    g_string_append_len(strings, scanner->word.start, (gssize)scanner->word.length);
    g_string_append_c(strings, '\0');
}

Summary *summarize(Summarizer *summarizer, const char *path, Digest stamp, const char *text)
{
    g_autoptr(GString) strings = g_string_new_len(path, (gssize)strlen(path) + 1);
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(Digest));
    size_t to_last_include = strings->len;
    bool selected = false, in_code = false;
    bool in_header = !g_str_has_suffix(path, ".c");
    summarizer->file++;
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);) {
        /* By its first function, a file has included the common headers. */
        in_code |= scanner.role == WORD_FUNCTION && !in_header;
        if (scanner.role >= (in_code ? WORD_INCLUDE : WORD_DEFINE))
            add_directive(strings, &scanner);
        if (scanner.role >= WORD_INCLUDE)
            to_last_include = strings->len;
        else
            selected |= note_word(summarizer, scanner.word, words);
    }
    uint32_t filter_start = (uint32_t)to_last_include + 1,
             filter_bits = (words->len + 1) * FILTER_BITS_PER_WORD;
    uint32_t size = ((uint32_t)sizeof(Summary) + filter_start + filter_bits / 8 + 7) & ~7U;
    Summary *summary = g_malloc0(size);
    *summary = (Summary){stamp, size, filter_start, filter_bits, selected};
    memcpy(summary->text, strings->str, to_last_include);
    for (unsigned i = 0; i < words->len; i++) {
        for (unsigned probe = 0; probe < FILTER_PROBES; probe++) {
            size_t bit = filter_bit(summary, g_array_index(words, Digest, i), probe);
            ((uint8_t *)summary->text)[bit / 8] |= (uint8_t)(1U << bit % 8);
        }
    }
    return summary;
}
