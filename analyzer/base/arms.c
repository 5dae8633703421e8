#include "base/arms.h"

static const char BLANKS[] = " \t\r\f\v";

bool next_code_line(const char *code, CodeLine *line)
{
    const char *at = code + line->end, *mark = at + strspn(at, BLANKS);
    if (!*at)
        return false;
    *line = (CodeLine){.start = line->end,
                       .first = line->last + 1,
                       .last = line->last,
                       .directive = *mark == '#' ? mark + 1 + strspn(mark + 1, BLANKS) : NULL};
    for (bool continued = true; continued && *at; line->last++) {
        const char *end = strchrnul(at, '\n'), *last = end - (end > at && end[-1] == '\r');
        continued = last > at && last[-1] == '\\';
        at = end + (*end == '\n');
    }
    line->end = (size_t)(at - code);
    return true;
}

static const Conditional *arm_after(const Conditional *conditional)
{
    return conditional->is_endif ? conditional->outer : conditional;
}

GPtrArray *find_conditionals(const char *code)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    Conditional *open = NULL;
    for (CodeLine line = {0}; next_code_line(code, &line);) {
        const char *word = line.directive ? line.directive : "";
        bool is_if = g_str_has_prefix(word, "if"), is_endif = g_str_has_prefix(word, "endif");
        if (!is_if && !is_endif && !g_str_has_prefix(word, "el"))
            continue;
        Conditional *next = g_new(Conditional, 1);
        *next = (Conditional){line, is_endif, UINT_MAX, .outer = open};
        if (!is_if && open) {
            open->arm_end = line.first;
            next->earlier = open;
            next->outer = open->outer;
        }
        g_ptr_array_add(found, next);
        open = (Conditional *)arm_after(next);
    }
    return found;
}

unsigned conditionals_above(const GPtrArray *conditionals, unsigned line)
{
    unsigned low = 0, high = conditionals->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const Conditional *)conditionals->pdata[middle])->line.first < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Conditional *arm_around(const GPtrArray *conditionals, unsigned line)
{
    unsigned above = conditionals_above(conditionals, line);
    return above ? arm_after(conditionals->pdata[above - 1]) : NULL;
}
