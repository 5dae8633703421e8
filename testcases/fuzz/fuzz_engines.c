/* What spatch and sparse print, when both are asked about one small file. */
#include "fuzz.h"

#include "external/internal.h"
#include "kbuild/internal.h"

#define SOURCE "arch/x86/subject.c"

static const char *output;

void print_output(const GPtrArray *runs, unsigned jobs, Cache *cache) __asm__("__wrap_run_all");
bool find_anything(Tool *tool, const char *name, Cache *cache,
                   GError **error) __asm__("__wrap_tool_find");
void keep_nothing(Cache *cache, Digest key, const GPtrArray *inputs,
                  GString *bytes) __asm__("__wrap_cache_save");

void print_output(const GPtrArray *runs, G_GNUC_UNUSED unsigned jobs, G_GNUC_UNUSED Cache *cache)
{
    EACH (ToolRun, run, runs) {
        run->output = g_strdup(output);
        run->messages = g_strdup(output);
    }
}

bool find_anything(Tool *tool, const char *name, G_GNUC_UNUSED Cache *cache,
                   G_GNUC_UNUSED GError **error)
{
    *tool = (Tool){name, name, 1};
    return true;
}

void keep_nothing(G_GNUC_UNUSED Cache *cache, G_GNUC_UNUSED Digest key,
                  G_GNUC_UNUSED const GPtrArray *inputs, G_GNUC_UNUSED GString *bytes)
{
}

static const char TEXT[] = "#ifdef CONFIG_A\n"
                           "#define RAW __pgprot(__PAGE_KERNEL)\n"
                           "#endif\n"
                           "void unmap(pte_t *p, struct record *r)\n"
                           "{\n"
                           "\tset_pte(p, __pte(pte_val(*p) & ~_PAGE_PRESENT));\n"
                           "\tr->flags = pte_val(*p);\n"
                           "}";

static struct {
    Build *build;
    GPtrArray *patches, *listings;
    RecordPool pool;
    SparseRules *sparse;
} subject;

static void set_up(void)
{
    g_autoptr(GPtrArray) keywords = g_ptr_array_new();
    subject.build = build_new(built_in_model()->flag_rules);
    subject.build->tree = subject.build->directory = "/linux";
    g_ptr_array_add(subject.build->commands,
                    command_parse(subject.build, "/linux", (char *[]){SOURCE, NULL}, NULL));
    subject.patches = g_ptr_array_new();
    subject.listings = g_ptr_array_new();
    g_ptr_array_add(subject.listings,
                    listing_new(g_intern_string(SOURCE), g_strdup(TEXT), strlen(TEXT)));
    if (!read_semantic_patches(ROOT "/cocci", built_in_model(), subject.patches, keywords, NULL) ||
        !read_sparse_rules(&subject.sparse, &subject.pool, built_in_model(), keywords, NULL))
        abort();
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    if (!subject.patches)
        set_up();
    g_autofree char *text = g_strndup(bytes, size);
    output = text;
    g_autoptr(Cache) cache = cache_open(NULL, NULL);
    g_autoptr(Results) results = results_new();
    ExternalRequest request = {built_in_model(), subject.build, cache, ROOT "/cocci",
                               .cocci = true};
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func(question_free),
                         jobs = g_ptr_array_new_with_free_func(sparse_job_free);
    ask_cocci(&request, subject.patches, subject.listings, questions, NULL);
    EACH (const Question, question, questions)
        merge_cocci_answer(&request, question, results);
    ask_sparse(&request, subject.sparse, subject.listings, jobs, NULL);
    EACH (const SparseJob, job, jobs)
        merge_sparse_answer(subject.sparse, job, results);
    EACH (const Finding, finding, results->findings)
        g_assert(listing_part_at(subject.listings->pdata[0], finding->where.line));
    return 0;
}
