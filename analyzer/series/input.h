/* The steps from the user's input to Series.patches. */
#pragma once

#include "series/series.h"

/* What a subject says. Strings are interned. */
typedef struct {
    const char *title;      /* without the tags before it */
    const char *key;        /* the title as it stays from one version to the next, or NULL */
    unsigned version;       /* 0 if it names none */
    unsigned number, total; /* the total is 0 if it is not numbered */
    bool says_patch, is_reply, is_resent, is_notice;
} Subject;

typedef enum { ROLE_PATCH, ROLE_COVER, ROLE_REPLY } MailRole;

/* A mail, or a file with a diff. Strings are interned. */
typedef struct Mail {
    PatchOrigin origin;
    Subject subject;
    const char *sender, *in_reply_to;
    int64_t sent;            /* in seconds; 0 if it was never mailed */
    GString *diff;           /* NULL if it has none */
    unsigned promised_lines; /* by the diffstat of a mail that ends without a signature, or 0 */
    const char *runs_into;   /* the subject of a second patch that follows its diff, or NULL */
    bool has_diffstat, has_shortlog, is_signed_off;
    const char *base_commit;
    char **prerequisites; /* the trailers that name them, whole */

    /* input.c */
    bool is_patch_file; /* it is alone in a file that is named as a patch */
    bool may_be_fuzzy;  /* it is in such a file, or in one that a quilt series lists */
    const char *strip;  /* quilt's -pN, or NULL */
    bool reversed;

    /* thread.c */
    MailRole role;
    unsigned position, thread; /* in the input; the mails of one thread have the same number */
    struct Mail *parent;       /* the nearest mail of the input that it answers, or NULL */

    /* choose.c */
    unsigned posting;  /* which of the chosen postings it is in, from 0 */
    bool is_follow_up; /* it was sent in answer to an earlier one, and may be meant to replace it */
    bool is_alone;     /* it is numbered, and the rest of its series is not in the input */
} Mail;

static inline const char *mail_title(const Mail *mail)
{
    return mail->origin.mail_subject ? mail->origin.mail_subject : mail->origin.subject;
}

static inline bool same_title(const Mail *a, const Mail *b)
{
    return a && b && a->subject.key && a->subject.key == b->subject.key;
}

/* subject.c: `answers` tells whether the mail's headers refer to another. */
Subject read_subject(const char *text, bool answers);

/* mail.c: appends the mails in a mailbox; any other text counts as one mail without headers. */
bool read_mailbox(const Work *work, const GString *text, const char *name, GPtrArray *mails,
                  GError **error);
void mail_free(void *pointer);

/* input.c: the mails of a file, a folder or a quilt series, which sets request.as_given. */
bool collect_mails(Series *series, GPtrArray *mails, GError **error);

/* thread.c: finds who answers whom, and each mail's role. */
void read_threads(const GPtrArray *mails);
bool descends_from(const Mail *below, const Mail *ancestor);
/* The patch or cover letter that it answers, through any replies; or NULL. */
const Mail *nearest_posted(const Mail *mail);

/* choose.c: the patches to review and their cover letters, in order. Only patches keep a diff. */
GPtrArray *choose_mails(Series *series, const GPtrArray *mails, GError **error);

/* ground.c: sets Series.base_commit. Returns what the patches need and may not have, or "". */
const char *choose_ground(Series *series, const GPtrArray *mails);

/* apply.c and range.c fill Series.patches and Series.base; range.c also Series.base_commit. */
bool apply_mails(Series *series, const GPtrArray *mails, GError **error);
bool read_range(Series *series, GError **error);

/* series.c */
Series *series_new(const SeriesRequest *request);
Patch *add_patch(Series *series, PatchOrigin origin, const char *tree);
void series_note(Series *series, const char *format, ...) G_GNUC_PRINTF(2, 3);
