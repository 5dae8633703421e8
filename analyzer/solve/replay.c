#include "solve/replay.h"

#include "explain/draft.h"
#include "program/signature.h"
#include "solve/codec.h"
#include "solve/map.h"

typedef struct {
    const char *file, *function;
    unsigned first, last, now; /* lines */
} Move;

typedef struct {
    Codec codec;
    Program *program;
    GArray *moves;
} Transfer;

static unsigned moved_line(const Transfer *transfer, Where where)
{
    for (unsigned i = 0; transfer->moves && i < transfer->moves->len; i++) {
        const Move *move = &g_array_index(transfer->moves, Move, i);
        if (move->file == where.file && where.function == move->function &&
            where.line >= move->first && where.line <= move->last)
            return where.line - move->first + move->now;
    }
    return where.line;
}

static void transfer_where(Transfer *transfer, Where *where)
{
    codec_text(&transfer->codec, &where->file);
    codec_text(&transfer->codec, &where->function);
    CODEC_VALUE(&transfer->codec, where->line);
    CODEC_VALUE(&transfer->codec, where->column);
    where->line = moved_line(transfer, *where);
}

static void transfer_finding(Transfer *transfer, Finding *finding)
{
    Codec *codec = &transfer->codec;
    const char **texts[] = {&finding->rule,  &finding->engine,   &finding->message,
                            &finding->fix,   &finding->area,     &finding->before,
                            &finding->after, &finding->spelling, &finding->flag};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        codec_text(codec, texts[i]);
    CODEC_VALUE(codec, finding->severity);
    transfer_where(transfer, &finding->where);
    for (unsigned i = 0, count = codec_array(codec, finding->trace); i < count; i++) {
        Note *note = &g_array_index(finding->trace, Note, i);
        transfer_where(transfer, &note->where);
        codec_text(codec, &note->text);
        codec_text(codec, &note->entry);
    }
    for (unsigned i = 0, count = codec_array(codec, finding->places); i < count; i++)
        transfer_where(transfer, &g_array_index(finding->places, Where, i));
}

static void transfer_drafts(Transfer *transfer, GPtrArray *drafts)
{
    Codec *codec = &transfer->codec;
    unsigned count = drafts->len;
    CODEC_VALUE(codec, count);
    for (unsigned i = 0; i < count; i++) {
        if (!codec->out)
            g_ptr_array_add(drafts, g_memdup2(&(Draft){.finding = finding_new()}, sizeof(Draft)));
        Draft *draft = drafts->pdata[i];
        transfer_finding(transfer, draft->finding);
        codec_text(codec, &draft->switches);
        transfer_where(transfer, &draft->helper);
        CODEC_VALUE(codec, draft->contract);
        CODEC_VALUE(codec, draft->machines);
        CODEC_VALUE(codec, draft->is_early);
        CODEC_VALUE(codec, draft->is_for_callers);
        CODEC_VALUE(codec, draft->is_one_for_function);
        CODEC_VALUE(codec, draft->escaped_filter);
    }
}

static void transfer_verdicts(Transfer *transfer, Task *task)
{
    Codec *codec = &transfer->codec;
    for (unsigned i = 0, count = codec_array(codec, task->outcomes); i < count; i++) {
        Outcome *outcome = &g_array_index(task->outcomes, Outcome, i);
        bool same_site =
            i && codec->out && !memcmp(&outcome->site, &outcome[-1].site, sizeof(Where));
        CODEC_VALUE(codec, same_site);
        if (same_site)
            outcome->site = outcome[-1].site;
        else
            transfer_where(transfer, &outcome->site);
        codec_text(codec, &outcome->verdict.rule);
        CODEC_VALUE(codec, outcome->verdict.verdict);
        CODEC_VALUE(codec, outcome->check);
        CODEC_VALUE(codec, outcome->open);
        CODEC_VALUE(codec, outcome->is_trouble);
        codec_text(codec, &outcome->verdict.reason);
        if (outcome->verdict.reason)
            transfer_where(transfer, &outcome->source);
    }
    for (unsigned i = 0, count = codec_array(codec, task->area_stores); i < count; i++) {
        AreaStore *area_store = &g_array_index(task->area_stores, AreaStore, i);
        transfer_where(transfer, &area_store->site);
        CODEC_VALUE(codec, area_store->area);
        CODEC_VALUE(codec, area_store->is_global);
        CODEC_VALUE(codec, area_store->certain);
        CODEC_VALUE(codec, area_store->doubtful);
        CODEC_VALUE(codec, area_store->open);
    }
}

static void transfer_entity(Transfer *transfer, Entity **entity)
{
    Digest id = transfer->codec.out ? (*entity)->id : 0;
    CODEC_VALUE(&transfer->codec, id);
    *entity = program_entity(transfer->program, id);
}

static void transfer_entities(Transfer *transfer, GPtrArray *entities)
{
    int count = (int)entities->len;
    CODEC_VALUE(&transfer->codec, count);
    g_ptr_array_set_size(entities, count);
    for (int i = 0; i < count; i++)
        transfer_entity(transfer, (Entity **)&entities->pdata[i]);
}

static void transfer_task(Transfer *transfer, Task *task)
{
    transfer_verdicts(transfer, task);
    transfer_drafts(transfer, task->drafts);
    transfer_entities(transfer, task->to_trace);
    transfer_entities(transfer, task->to_load);
    CODEC_VALUE(&transfer->codec, task->budgets_hit);
    transfer_entities(transfer, task->entered);
    transfer_entities(transfer, task->enclosing);
    CODEC_VALUE(&transfer->codec, task->open_count);
    CODEC_VALUE(&transfer->codec, task->steps);
    CODEC_VALUE(&transfer->codec, task->is_promising);
    CODEC_VALUE(&transfer->codec, task->exhausted);
    for (unsigned i = 0, count = codec_array(&transfer->codec, task->table_holders); i < count;
         i++) {
        transfer_entity(transfer, &g_array_index(task->table_holders, TableHolder, i).holder);
        CODEC_VALUE(&transfer->codec, g_array_index(task->table_holders, TableHolder, i).table);
    }
    GArray *learned = transfer->program->learned;
    for (unsigned i = 0, count = codec_array(&transfer->codec, learned); i < count; i++) {
        transfer_entity(transfer, &g_array_index(learned, LoopChange, i).function);
        CODEC_VALUE(&transfer->codec, g_array_index(learned, LoopChange, i).key);
    }
    codec_clear(&transfer->codec);
}

void task_write(const Analysis *analysis, Task *task, GString *bytes)
{
    transfer_task(&(Transfer){codec_for_writing(bytes), analysis->program, NULL}, task);
}

void task_replay(const Analysis *analysis, Task *task, const Input *inputs, unsigned input_count,
                 const char *bytes)
{
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    for (const Input *input = inputs; input < inputs + input_count; input++) {
        const Entity *entity = input->line ? program_entity(analysis->program, input->id) : NULL;
        if (!entity || entity->body->position.line == input->line)
            continue;
        Where now = program_where(analysis->program, entity, entity->body->position);
        Move move = {now.file, now.function, input->line,
                     input->line + entity_last_line(entity) - now.line, now.line};
        g_array_append_val(moves, move);
    }
    task_reset(task);
    transfer_task(&(Transfer){codec_for_reading(bytes), analysis->program, moves}, task);
}
