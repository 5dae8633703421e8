#include "bind/mentions.h"

Where mention_where(const Analysis *analysis, const Mention *mention)
{
    return (Where){build_relative(analysis->build, mention->source->path),
                   mention->macro ? mention->macro : mention->function, mention->line, 1};
}

const Mention *find_macro(const Analysis *analysis, const char *name)
{
    const GArray *mentions = index_mentions(loader_index(analysis->loader), name);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (mention->role == WORD_DEFINE &&
            g_hash_table_contains(loader_inputs(analysis->loader), mention->source->path))
            return mention;
    }
    return NULL;
}
