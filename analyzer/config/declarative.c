#include "config/declarative.h"

#include "base/pattern.h"
#include "config/kconfig_text.h"
#include "config/makefile.h"
#include "config/tree.h"

/* Kconfig runs a command only through a "$", and reads another file only through "source". */
static const char KCONFIG_DECLARATION[] =
    "\\A(?:(?:config|menuconfig|choice|endchoice|menu|endmenu|if|endif|comment|bool|tristate|int|"
    "hex|string|prompt|default|def_bool|def_tristate|depends|select|imply|range|visible|optional|"
    "transitional)(?![^ \\t\"(!])(?!\\h*[:+]?=)(?:[^$\\x00-\\x08\\x0a-\\x1f]*[^$\\\\\\x00-\\x1f])?|"
    "source\\h+\"?(?:\\w[\\w.+-]*/)*Kconfig[\\w.+-]*\"?)\\z";

#define OPTION "\\$\\(CONFIG_\\w+\\)"
#define LIST "\\w[\\w.-]*-(?:y|m|objs|" OPTION "|\\$\\(subst m,y," OPTION "\\))"
#define PATH "\\w[\\w.+-]*(?:/\\w[\\w.+-]*)*"
#define MEMBER "(?:\\.\\./)*" PATH "\\.o|" PATH "/|\\$\\(\\w[\\w-]*-(?:y|m|objs)\\)"
#define FLAG                                                                                       \
    "-[DU]\\w+(?:=\\w+)?|-I ?(?:\\$\\(srctree\\)/)?(?:\\$\\(src\\)(?:/" PATH ")?|" PATH            \
    ")/?|-W[a-z][a-z-]+"
#define TEST "if(?:n?def CONFIG_\\w+|n?eq ?\\(" OPTION ", ?[ymn]?\\))"

/* Lists of programs and of other things to make are lists too, but not these. */
static const char MAKE_DECLARATION[] =
    "\\A(?:(?!host|user|always|extra|targets|clean|\\w*flags)" LIST " ?[:+]?=(?: ?(?:" MEMBER
    ")(?!\\S))*|"
    "(?:(?:subdir-)?ccflags-(?:y|" OPTION ")|CFLAGS_" PATH "\\.o) ?[:+]?=(?: ?(?:" FLAG
    ")(?!\\S))*|"
    "[A-Z]+_(?:SANITIZE|INSTRUMENT|PROFILE|FILES_NON_STANDARD|ANALYSIS)(?:_" PATH
    "\\.o)? ?:?= ?[yn]|"
    "(?:else )?" TEST "|else|endif)\\z";

bool is_kconfig(const char *path)
{
    return g_str_has_prefix(last_name(path), "Kconfig");
}

bool is_makefile(const char *path)
{
    return text_matches("\\A(?:Makefile|Kbuild)", last_name(path));
}

/* Comments and help texts go, so the tools cannot see a statement where this saw none. */
static char *declarative_kconfig(const char *trusted, const char *changed, GArray *refused)
{
    g_autoptr(GArray) old = read_statements(trusted), new = read_statements(changed);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < old->len; i++)
        g_hash_table_add(known, g_array_index(old, Statement, i).text);
    GString *kept = g_string_new(NULL);
    for (unsigned i = 0, line = 1; i < new->len; i++) {
        const Statement *statement = &g_array_index(new, Statement, i);
        /* The tools' messages then name the right line. */
        for (; line < statement->line; line++)
            g_string_append_c(kept, '\n');
        if (g_hash_table_contains(known, statement->text) ||
            text_matches(KCONFIG_DECLARATION, statement->text)) {
            g_string_append(kept, statement->text);
            continue;
        }
        g_array_append_val(refused, statement->line);
        /* A macro mostly asks whether the compiler has a feature. */
        g_autofree char *assumed = without_macros(statement->text, "y");
        if (text_matches(KCONFIG_DECLARATION, assumed))
            g_string_append(kept, assumed);
    }
    return g_string_free(g_string_append_c(kept, '\n'), false);
}

static bool is_declaration(const MakeLine *line)
{
    return line->kind == MAKE_BLANK ||
           (line->kind != MAKE_OTHER && text_matches(MAKE_DECLARATION, line->text));
}

/* The base's lines that may do something. They all stay, in their order and under their tests. */
typedef struct {
    GPtrArray *lines;
    unsigned next;
    GString *kept;
    GArray *refused;
    bool is_broken;
} Active;

static bool is_active(const MakeLine *line)
{
    return line->kind != MAKE_CONDITIONAL && !is_declaration(line);
}

static void keep_as_written(const Active *active, const MakeLine *line)
{
    g_string_append_printf(active->kept, "%s%s", line->written,
                           g_str_has_suffix(line->written, "\n") ? "" : "\n");
}

static void restore_removed(Active *active, unsigned end, const char *within)
{
    for (; active->next < end; active->next++) {
        const MakeLine *line = active->lines->pdata[active->next];
        active->is_broken |= line->within != within;
        keep_as_written(active, line);
        g_array_append_val(active->refused, (unsigned){0});
    }
}

static void take_active(Active *active, const MakeLine *line)
{
    for (unsigned i = active->next; i < active->lines->len; i++) {
        const MakeLine *own = active->lines->pdata[i];
        if (own->text == line->text && own->within == line->within && own->kind == line->kind &&
            own->is_in_define == line->is_in_define) {
            restore_removed(active, i, line->within);
            keep_as_written(active, own);
            active->next++;
            return;
        }
    }
    g_array_append_val(active->refused, line->line);
}

static bool has_conditional(const GPtrArray *lines, const char *text)
{
    EACH (const MakeLine, line, lines)
        if (line->kind == MAKE_CONDITIONAL && line->text == text)
            return true;
    return false;
}

static char *declarative_makefile(const char *trusted, const char *changed, GArray *refused)
{
    g_autoptr(GPtrArray) old = read_makefile(trusted), new = read_makefile(changed),
                         lines = g_ptr_array_new();
    EACH (MakeLine, line, old)
        if (is_active(line))
            g_ptr_array_add(lines, line);
    g_autoptr(GString) kept = g_string_new(NULL);
    Active active = {lines, 0, kept, refused, false};
    EACH (const MakeLine, line, new) {
        if (is_active(line)) {
            take_active(&active, line);
        } else if (is_declaration(line) || has_conditional(old, line->text)) {
            g_string_append_printf(kept, "%s\n", line->text);
        } else {
            /* It is taken to hold, so that what it guards is checked. */
            g_array_append_val(refused, line->line);
            g_string_append_printf(kept, "%sifeq (y,y)\n",
                                   g_str_has_prefix(line->text, "else") ? "else " : "");
        }
    }
    restore_removed(&active, lines->len, g_intern_static_string(""));
    return g_strdup(active.is_broken ? trusted : kept->str);
}

char *declarative_part(const char *path, const char *trusted, const char *changed, GArray *refused)
{
    return (is_kconfig(path) ? declarative_kconfig : declarative_makefile)(trusted, changed,
                                                                           refused);
}
