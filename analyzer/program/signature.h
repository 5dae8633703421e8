/* Digests of what a task read of an entity. While they stay the same, so does its result. */
#pragma once

#include "program/program.h"

/* Forgets what has been read. */
void program_begin_task(Program *program);
/* `kinds` are READ_ bits. */
Digest entity_signature(Entity *entity, uint32_t kinds);
/* Once the signature of its code has been taken. */
unsigned entity_last_line(const Entity *entity);
