/* A single finding. */
#include "results/results.h"

const char *const SEVERITY_NAMES[] = {"note", "warning", "error", NULL};

Finding *finding_new(void)
{
    Finding *finding = g_new0(Finding, 1);
    finding->trace = g_array_new(false, false, sizeof(Note));
    finding->places = g_array_new(false, false, sizeof(Where));
    finding->macros = g_array_new(false, false, sizeof(Note));
    finding->configurations = g_ptr_array_new();
    finding->sources = g_hash_table_new(g_str_hash, g_str_equal);
    return finding;
}

static void copy_source(void *file, void *text, void *sources)
{
    g_hash_table_insert(sources, file, text);
}

Finding *finding_copy(const Finding *finding)
{
    Finding *copy = g_memdup2(finding, sizeof *finding);
    copy->trace = g_array_copy(finding->trace);
    copy->places = g_array_copy(finding->places);
    copy->macros = g_array_copy(finding->macros);
    copy->configurations = g_ptr_array_copy(finding->configurations, NULL, NULL);
    copy->sources = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_foreach(finding->sources, copy_source, copy->sources);
    return copy;
}

void finding_free(void *pointer)
{
    Finding *finding = pointer;
    g_array_unref(finding->trace);
    g_array_unref(finding->places);
    g_array_unref(finding->macros);
    g_ptr_array_unref(finding->configurations);
    g_hash_table_unref(finding->sources);
    g_free(finding);
}

bool finding_fails(const Finding *finding, Severity threshold)
{
    return finding->standing == STANDING_NEW && finding->severity >= threshold;
}
