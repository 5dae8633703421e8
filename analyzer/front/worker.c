/*
 * pteflow-parse, the only program that loads libclang. It reads one job a line as JSON, writes
 * the unit to the job's output file, and answers with a line: empty, or why it failed.
 */
#include "front/interface.h"
#include "front/lower.h"
#include "front/trim.h"
#include "front/view.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static GPtrArray *strings_of(const json_t *job, const char *key)
{
    GPtrArray *strings = g_ptr_array_new();
    const json_t *list = json_object_get(job, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(strings,
                        (void *)g_intern_string(json_string_value(json_array_get(list, i))));
    return strings;
}

/* libclang takes each % in the path for a part of a temporary name, so the folder goes by a number.
 */
static bool save_precompiled(CXTranslationUnit unit, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    int descriptor = open(folder, O_PATH | O_CLOEXEC);
    g_autofree char *alias = g_strdup_printf("/proc/self/fd/%d/%s", descriptor, name);
    bool saved = descriptor >= 0 && clang_saveTranslationUnit(unit, alias, 0) == CXSaveError_None;
    if (descriptor >= 0)
        close(descriptor);
    return saved || fail(error, "cannot write the precompiled header %s", path);
}

static Files *files_of(const json_t *job)
{
    Files *disk = files_new();
    const char *path = NULL;
    json_t *replacement = NULL;
    json_object_foreach(json_object_get(job, "stand_ins"), path, replacement)
        files_stand_in(disk, path, json_string_value(replacement));
    return disk;
}

static CXTranslationUnit parse(CXIndex index, const json_t *job, const GArray *trimmed,
                               GError **error)
{
    g_autoptr(GPtrArray) arguments = strings_of(job, "arguments");
    int view = open_view(job);
    if (view < 0) {
        fail(error, "cannot tell libclang which files it may read");
        return NULL;
    }
    g_ptr_array_add(arguments, (void *)intern_printf("-ivfsoverlay/proc/self/fd/%d", view));
    unsigned options = CXTranslationUnit_KeepGoing;
    if (json_object_get(job, "precompiled"))
        options |= CXTranslationUnit_ForSerialization | CXTranslationUnit_Incomplete;
    CXTranslationUnit unit = NULL;
    enum CXErrorCode code = clang_parseTranslationUnit2(
        index, NULL, (const char *const *)arguments->pdata, (int)arguments->len,
        (struct CXUnsavedFile *)trimmed->data, trimmed->len, options, &unit);
    close(view);
    if (code != CXError_Success)
        fail(error,
             code == CXError_Crashed ? "libclang crashed" : "libclang refused the command line");
    return unit;
}

static bool run_job(CXIndex index, Trimmer *trimmer, const json_t *job, GError **error)
{
    g_autoptr(GPtrArray) kinds = strings_of(job, "kinds"), marked = strings_of(job, "marked"),
                         sources = strings_of(job, "sources");
    Vocabulary vocabulary = {
        kinds, (unsigned)json_integer_value(json_object_get(job, "flag_kinds")), marked};
    const char *precompiled = json_string_value(json_object_get(job, "precompiled"));
    g_autoptr(Files) disk = files_of(job);
    bool done = true;
    for (GArray *next = trim_begin(trimmer, disk, sources); next;) {
        g_autoptr(GArray) trimmed = next;
        CXTranslationUnit unit = parse(index, job, trimmed, error);
        if (!unit)
            return false;
        IrBuilder *ir = ir_builder_new();
        lower_unit(unit, &vocabulary, disk, precompiled != NULL, ir);
        next = trim_less(trimmer, ir);
        for (unsigned i = 0; precompiled && i < ir->inputs->len; i++) {
            const char *path =
                g_intern_string(ir_built_string(ir, g_array_index(ir->inputs, IrString, i)));
            ir->interface = interface_digest(ir->interface, trimmer_read(trimmer, disk, path));
        }
        if (!next)
            done = ir_write(ir, json_string_value(json_object_get(job, "output")), error) &&
                   (!precompiled || save_precompiled(unit, precompiled, error));
        ir_builder_free(ir);
        clang_disposeTranslationUnit(unit);
    }
    return done;
}

int main(int argc, char **argv)
{
    if (argc == 2 && g_str_equal(argv[1], "--version"))
        return puts(take_string(clang_getClangVersion())) < 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    tune_allocator();
    /* Leaves out what the precompiled header declares, which is lowered once on its own. */
    CXIndex index = clang_createIndex(1, 0);
    Trimmer *trimmer = trimmer_new();
    g_autofree char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        g_autoptr(GError) error = NULL;
        json_t *job = json_loads(line, 0, NULL);
        if (!job)
            return 1;
        bool done = run_job(index, trimmer, job, &error);
        json_decref(job);
        if (puts(done ? "" : g_strdelimit(error->message, "\n", ' ')) < 0 || fflush(stdout))
            return 1;
    }
    trimmer_free(trimmer);
    clang_disposeIndex(index);
    return 0;
}
