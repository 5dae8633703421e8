#include "check/replay.h"

#include "check/tape.h"

typedef struct {
    const char *file, *function;
    unsigned first, last, now; /* lines */
} Move;

typedef struct {
    Tape tape;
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
    tape_text(&transfer->tape, &where->file);
    tape_text(&transfer->tape, &where->function);
    TAPE(&transfer->tape, where->line);
    TAPE(&transfer->tape, where->column);
    where->line = moved_line(transfer, *where);
}

static void transfer_finding(Transfer *transfer, Finding *finding)
{
    Tape *tape = &transfer->tape;
    const char **texts[] = {&finding->rule,  &finding->engine,   &finding->message,
                            &finding->fix,   &finding->area,     &finding->before,
                            &finding->after, &finding->spelling, &finding->flag};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        tape_text(tape, texts[i]);
    TAPE(tape, finding->severity);
    transfer_where(transfer, &finding->where);
    for (unsigned i = 0, count = tape_array(tape, finding->trace); i < count; i++) {
        Note *note = &g_array_index(finding->trace, Note, i);
        transfer_where(transfer, &note->where);
        tape_text(tape, &note->text);
        tape_text(tape, &note->entry);
    }
    for (unsigned i = 0, count = tape_array(tape, finding->places); i < count; i++)
        transfer_where(transfer, &g_array_index(finding->places, Where, i));
}

static void transfer_suspects(Transfer *transfer, GPtrArray *suspects)
{
    Tape *tape = &transfer->tape;
    unsigned count = suspects->len;
    TAPE(tape, count);
    for (unsigned i = 0; i < count; i++) {
        if (!tape->out)
            g_ptr_array_add(suspects,
                            g_memdup2(&(Suspect){.finding = finding_new()}, sizeof(Suspect)));
        Suspect *suspect = suspects->pdata[i];
        transfer_finding(transfer, suspect->finding);
        tape_text(tape, &suspect->switches);
        transfer_where(transfer, &suspect->helper);
        TAPE(tape, suspect->contract);
        TAPE(tape, suspect->machines);
        TAPE(tape, suspect->is_early);
        TAPE(tape, suspect->is_one_for_function);
        TAPE(tape, suspect->escaped_filter);
    }
}

static void transfer_verdicts(Transfer *transfer, Task *task)
{
    Tape *tape = &transfer->tape;
    for (unsigned i = 0, count = tape_array(tape, task->outcomes); i < count; i++) {
        Outcome *outcome = &g_array_index(task->outcomes, Outcome, i);
        bool same_site =
            i && tape->out && !memcmp(&outcome->site, &outcome[-1].site, sizeof(Where));
        TAPE(tape, same_site);
        if (same_site)
            outcome->site = outcome[-1].site;
        else
            transfer_where(transfer, &outcome->site);
        tape_text(tape, &outcome->verdict.rule);
        TAPE(tape, outcome->verdict.verdict);
        TAPE(tape, outcome->check);
        TAPE(tape, outcome->open);
        TAPE(tape, outcome->is_trouble);
        tape_text(tape, &outcome->verdict.reason);
        if (outcome->verdict.reason)
            transfer_where(transfer, &outcome->source);
    }
    for (unsigned i = 0, count = tape_array(tape, task->sightings); i < count; i++) {
        Sighting *sighting = &g_array_index(task->sightings, Sighting, i);
        transfer_where(transfer, &sighting->site);
        TAPE(tape, sighting->area);
        TAPE(tape, sighting->is_global);
        TAPE(tape, sighting->certain);
        TAPE(tape, sighting->doubtful);
        TAPE(tape, sighting->open);
    }
}

static void transfer_entity(Transfer *transfer, Entity **entity)
{
    Digest id = transfer->tape.out ? (*entity)->id : 0;
    TAPE(&transfer->tape, id);
    *entity = program_entity(transfer->program, id);
}

static void transfer_entities(Transfer *transfer, GPtrArray *entities)
{
    int count = (int)entities->len;
    TAPE(&transfer->tape, count);
    g_ptr_array_set_size(entities, count);
    for (int i = 0; i < count; i++)
        transfer_entity(transfer, (Entity **)&entities->pdata[i]);
}

static void transfer_task(Transfer *transfer, Task *task)
{
    transfer_verdicts(transfer, task);
    transfer_suspects(transfer, task->suspects);
    transfer_entities(transfer, task->wants);
    transfer_entities(transfer, task->entered);
    transfer_entities(transfer, task->enclosing);
    TAPE(&transfer->tape, task->open_count);
    TAPE(&transfer->tape, task->steps);
    TAPE(&transfer->tape, task->is_promising);
    TAPE(&transfer->tape, task->exhausted);
    GArray *learned = transfer->program->learned;
    for (unsigned i = 0, count = tape_array(&transfer->tape, learned); i < count; i++) {
        transfer_entity(transfer, &g_array_index(learned, LoopChange, i).function);
        TAPE(&transfer->tape, g_array_index(learned, LoopChange, i).key);
    }
    tape_clear(&transfer->tape);
}

void task_write(const Analysis *analysis, Task *task, GString *bytes)
{
    transfer_task(&(Transfer){tape_for_writing(bytes), analysis->program, NULL}, task);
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
                     input->line + entity->last_line - now.line, now.line};
        g_array_append_val(moves, move);
    }
    task_reset(task);
    transfer_task(&(Transfer){tape_for_reading(bytes), analysis->program, moves}, task);
}
