/* The pipeline: analyse() has the steps in their order. */
#include "solve/check.h"

#include "base/progress.h"
#include "bind/assembly.h"
#include "bind/failures.h"
#include "bind/gather.h"
#include "bind/lookup.h"
#include "bind/probe.h"
#include "bind/properties.h"
#include "bind/state.h"
#include "bind/troubles.h"
#include "bind/values.h"
#include "explain/draft.h"
#include "explain/finish.h"
#include "model/names.h"
#include "program/signature.h"
#include "solve/boot.h"
#include "solve/calls.h"
#include "solve/contracts.h"
#include "solve/describe.h"
#include "solve/laws.h"
#include "solve/map.h"
#include "solve/result_cache.h"
#include "solve/selected.h"
#include "solve/survey.h"

static void add_trait(GHashTable *traits, const char *name, unsigned trait)
{
    g_hash_table_insert(
        traits, (void *)name,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(traits, name)) | trait));
}

static bool is_meant(const void *model, const char *name, const char *file)
{
    return is_in_scope(model, name, file);
}

static Environment describe_architecture(const Model *model, GHashTable *traits)
{
    Environment environment = {.traits = traits, .is_meant = is_meant, .model = model};
    for (unsigned i = 0; i < model->kind_groups->len; i++)
        if ((environment.roles[i + 1] = ((const TypeGroup *)model->kind_groups->pdata[i])->role) ==
            ROLE_SPACE)
            add_trait(traits, model->kinds->pdata[i], TRAIT_PRIVATE_SPACE);
    EACH (const char, name, model->machine_variables)
        add_trait(traits, name, TRAIT_MACHINE);
    EACH (const char, name, model->protection_fields)
        add_trait(traits, name, TRAIT_PROTECTION);
    EACH (const char, name, model->saved_entries)
        add_trait(traits, name, TRAIT_SAVED_ENTRY);
    EACH (const char, name, model->store_hooks)
        add_trait(traits, name, TRAIT_STORE_HOOK);
    EACH (const StateVariable, state, model->states)
        add_trait(traits, state->variable, TRAIT_STATE);
    EACH (const NameSet, operation, model->operations) {
        unsigned trait =
            TRAIT_WATCHED | (is_asked_at(model, operation, ON_ACCESSOR) ? TRAIT_ACCESSOR : 0);
        EACH (const char, name, operation->names)
            add_trait(traits, name, trait);
    }
    EACH (const NameSet, helper, model->helpers)
        EACH (const char, name, helper->names)
            add_trait(traits, name, TRAIT_HELPER);
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            EACH (const char, name, check->about)
                add_trait(traits, name, TRAIT_HELPER);
    return environment;
}

/* Traces go through the boot code, so here the lines count too. */
static Digest digest_premises(const Analysis *analysis)
{
    Digest digest = 0;
    EACH (Entity, entity, analysis->program->read) {
        digest = digest_number(digest, entity_signature(entity, *kinds_read(entity)));
        if (*kinds_read(entity) & READ_CODE && entity->body)
            digest = digest_number(digest, entity->body->position.line);
    }
    EACH (const BoundCheck, check, analysis->binding.checks)
        digest = digest_text(digest + (check->lacks != NULL), check->doubt ? check->doubt : "");
    for (unsigned i = 0; i < analysis->binding.names->len; i++) {
        const char *trouble = g_array_index(analysis->binding.names, BoundName, i).trouble;
        digest = trouble ? digest_text(digest, trouble) : digest;
    }
    return digest;
}

static void note_budgets(Results *results)
{
    for (uint64_t hit = budgets_hit; hit; hit &= hit - 1) {
        const BudgetInfo *budget = &BUDGETS[lowest_bit(hit)];
        add_note(results->budgets, (Where){0},
                 intern_printf("%s: %u", budget->what, budget->limit));
    }
}

/* For testing that no proof depends on which calls are entered. */
static Entering entering_asked_for(void)
{
    const char *asked = g_getenv("PTEFLOW_ENTER");
    if (!g_strcmp0(asked, "all"))
        return ENTER_ALL;
    return !g_strcmp0(asked, "none") ? ENTER_NONE : ENTER_BY_WORTH;
}

static bool analyse(Analysis *analysis, GError **error)
{
    budgets_hit = 0;
    bind_names(analysis);
    g_autoptr(GPtrArray) expressions = g_ptr_array_new();
    list_assembly_expressions(analysis, expressions);
    if (!compile_probes(analysis, expressions, error) || !bind_values(analysis, error) ||
        !take_in_assembly(analysis, cache_scratch(analysis->cache, ".ir"), error))
        return false;
    loader_want_header_functions(analysis->loader);
    want_operations(analysis);
    gather(analysis);
    bind_properties(analysis);
    derive_state(analysis);
    spread_troubles(analysis);
    turn_off_inapplicable(analysis);
    analysis->premises = digest_premises(analysis);
    check_state(analysis);
    check_calls(analysis);
    check_contracts(analysis);
    check_laws(analysis);
    for (unsigned i = 0; i < analysis->broken_contracts->len; i++)
        analysis->premises =
            digest_text(analysis->premises,
                        g_array_index(analysis->broken_contracts, BrokenContract, i).check->code);
    survey_stores(analysis);
    record_failures(analysis);
    finish_drafts(analysis);
    drop_needless_ties(analysis);
    if (analysis->options->map)
        analysis->results->map = draw_map(analysis);
    note_budgets(analysis->results);
    return true;
}

static const char *relative_path(const void *build, const char *path)
{
    return build_relative(build, path);
}

/* A worker that died may not die again. */
static bool is_repeatable(const Analysis *analysis)
{
    EACH (const Parsed, parsed, analysis->troubled)
        if (!parsed->ir)
            return false;
    return !analysis->options->explain_file && !analysis->excuses &&
           !analysis->results->model_is_broken;
}

static Results *check_anew(const Model *model, const Build *build, Cache *cache, Index *index,
                           const CheckOptions *options, Digest key, GError **error)
{
    ParserOptions parsing = parser_options(model, options);
    g_autoptr(Loader) loader = loader_new(build, cache, index, &parsing);
    g_autoptr(GHashTable) traits = g_hash_table_new(NULL, NULL),
                          units = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) defined = g_ptr_array_new(), troubled = g_ptr_array_new(),
                         drafts = g_ptr_array_new_with_free_func(draft_free);
    g_autoptr(GArray) area_stores = g_array_new(false, false, sizeof(AreaStore)),
                      ties = g_array_new(false, false, sizeof(Where)),
                      broken_contracts = g_array_new(false, false, sizeof(BrokenContract)),
                      excuses = options->describes_model ? g_array_new(false, false, sizeof(Excuse))
                                                         : NULL;
    g_autoptr(Results) results = results_new();
    results->arch = model->arch;
    results->files_in_build = build->commands->len;
    Environment environment = describe_architecture(model, traits);
    environment.entering = entering_asked_for();
    Analysis analysis = {.model = model,
                         .binding = binding_new(model, build->lacks_source),
                         .build = build,
                         .cache = cache,
                         .files = cache_files(cache),
                         .options = options,
                         .loader = loader,
                         .program = program_new(&environment, relative_path, build),
                         .results = results,
                         .units = units,
                         .defined = defined,
                         .troubled = troubled,
                         .drafts = drafts,
                         .area_stores = area_stores,
                         .broken_contracts = broken_contracts,
                         .ties = ties,
                         .excuses = excuses};
    bool done = analyse(&analysis, error);
    if (done && is_repeatable(&analysis))
        result_cache_save(cache, key, index, loader_inputs(loader), results);
    g_clear_pointer(&analysis.phases, g_ptr_array_unref);
    binding_clear(&analysis.binding);
    bits_clear();
    program_free(analysis.program);
    terms_clear();
    g_clear_pointer(&analysis.assembly, ir_close);
    return done ? g_steal_pointer(&results) : NULL;
}

Results *check_build(const Model *model, const Build *build, Cache *cache,
                     const CheckOptions *options, GError **error)
{
    progress("pteflow: selecting files");
    g_autoptr(Index) index = index_new(build, cache, model->vocabulary_pattern);
    if (build->lacks_source) {
        index_add_headers(index, model->prelude);
        index_add_headers(index, model->includes);
    }
    Digest key = result_cache_key(model, build, cache, options) + entering_asked_for();
    Results *results = options->explain_file || options->describes_model
                           ? NULL
                           : result_cache_load(cache, key, index);
    if (!results)
        results = check_anew(model, build, cache, index, options, key, error);
    if (results) {
        results->tree = build->tree;
        results->configuration = build->origin;
    }
    return results;
}

bool print_ir(const Model *model, const Build *build, Cache *cache, const CheckOptions *options,
              const char *file, const char *function, GString *out, GError **error)
{
    ParserOptions parsing = parser_options(model, options);
    g_autoptr(GPtrArray) commands = g_ptr_array_new(), units = g_ptr_array_new();
    EACH (Command, command, build->commands)
        if (!commands->len && g_str_has_suffix(command->source, file) &&
            build_relative(build, command->source) == g_intern_string(file))
            g_ptr_array_add(commands, command);
    if (!commands->len)
        return fail(error, "this configuration does not compile %s", file);
    Parser *parser = parser_new(build, NULL, cache, &parsing);
    parser_run(parser, commands, units);
    const Parsed *parsed = units->pdata[0];
    const IrUnit *ir = parsed->ir;
    for (uint32_t i = 0; ir && i < ir->bodies_count; i++)
        if (function ? g_str_equal(function, ir_string(ir, ir->symbols[ir->bodies[i].symbol].name))
                     : !(ir->bodies[i].flags & IR_IN_HEADER))
            ir_print_body(ir, &ir->bodies[i], out);
    bool done =
        ir ? out->len || !function || fail(error, "%s neither defines nor uses %s", file, function)
           : fail(error, "%s: %s", file, parsed->failure);
    parser_free(parser);
    return done;
}
