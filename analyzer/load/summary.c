#include "load/summary.h"

enum { WORDS_PER_BLOCK = 2, RECENT_WORDS = 1 << 15 };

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

/* Each half of a word's hash picks one block of the filter, and four bits in that. A search goes
 * through thousands of filters, and so nearly always leaves one after a single load. */
static size_t block_of(const Summary *summary, uint32_t half)
{
    return summary->filter_start +
           sizeof(uint64_t) * (size_t)(half * (uint64_t)summary->filter_blocks >> 32);
}

static uint64_t bits_of(uint32_t half)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < 4; i++)
        bits |= UINT64_C(1) << (half >> 6 * i & 63);
    return bits;
}

static uint64_t read_block(const Summary *summary, uint32_t half)
{
    uint64_t block = 0;
    memcpy(&block, summary->text + block_of(summary, half), sizeof block);
    return block;
}

static void add_half(Summary *summary, uint32_t half)
{
    uint64_t block = read_block(summary, half) | bits_of(half);
    memcpy(summary->text + block_of(summary, half), &block, sizeof block);
}

static bool has_half(const Summary *summary, uint32_t half)
{
    return !(bits_of(half) & ~read_block(summary, half));
}

bool summary_may_mention(const Summary *summary, Digest word)
{
    return has_half(summary, (uint32_t)word) && has_half(summary, (uint32_t)(word >> 32));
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
    uint32_t filter_start = ((uint32_t)to_last_include + 8) & ~7U,
             blocks = words->len / WORDS_PER_BLOCK + 1;
    uint32_t size = (uint32_t)(sizeof(Summary) + filter_start + blocks * sizeof(uint64_t));
    Summary *summary = g_malloc0(size);
    *summary = (Summary){stamp, size, filter_start, blocks, selected};
    memcpy(summary->text, strings->str, to_last_include);
    for (unsigned i = 0; i < words->len; i++) {
        add_half(summary, (uint32_t)g_array_index(words, Digest, i));
        add_half(summary, (uint32_t)(g_array_index(words, Digest, i) >> 32));
    }
    return summary;
}
