/* A posting is what was sent in one go: one version of a numbered series, or a single patch. */
#pragma once

#include "series/input.h"

typedef struct {
    GPtrArray *patches; /* Mail, by number; empty if only the cover letter is there */
    Mail *cover;        /* or NULL */
    unsigned version;   /* from 1 */
    unsigned total;     /* 1 for a single patch */
    unsigned position;  /* in the input, of the first posting that it replaces or else its own */
    bool is_replaced;
} Posting;

/* Any mail of it, for its sender and thread. */
static inline const Mail *first_mail(const Posting *posting)
{
    return posting->patches->len ? posting->patches->pdata[0] : posting->cover;
}

/* Its cover letter or first patch, to name it by. */
static inline const char *posting_title(const Posting *posting)
{
    return mail_title(posting->cover ? posting->cover : first_mail(posting));
}

/* posting.c: an array of Posting, in the order of the input. It needs read_threads(). */
GPtrArray *find_postings(const GPtrArray *mails);
Mail *patch_numbered(const Posting *posting, unsigned number);
/* Replaces the patch with its number, if there is one. */
void put_patch(Posting *posting, Mail *mail);
bool is_whole(const Posting *posting);

/* versions.c: marks the postings that a later one replaces, and completes one that was only sent
 * again in part. The version that request.revision asks for is replaced by no other. */
void settle_versions(Series *series, const GPtrArray *postings);
