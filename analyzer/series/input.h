/* The steps from the user's input to Series.patches. */
#pragma once

#include "series/series.h"

/* A mail, or a file with a diff. Strings are interned. */
typedef struct {
    PatchOrigin origin;
    GString *diff;                   /* NULL if it has none */
    unsigned version, number, total; /* the total is 0 if it is not numbered */
    unsigned promised_lines; /* by the diffstat of a mail that ends without a signature, or 0 */
    bool is_reply, is_resent;
    const char *base_commit;
    bool has_prerequisites;
    const char *strip; /* quilt's -pN, or NULL */
    bool reversed;
} Mail;

/* mail.c: appends the mails in a mailbox; any other text counts as one mail without headers. */
bool read_mailbox(const Work *work, const GString *text, const char *name, GPtrArray *mails,
                  GError **error);
void mail_free(void *pointer);

/* input.c: the mails of a file, a folder or a quilt series, which sets request.as_given. */
bool collect_mails(Series *series, GPtrArray *mails, GError **error);

/* thread.c: the mails of one version of the series, cover letter included, in their order. */
GPtrArray *choose_mails(Series *series, const GPtrArray *mails, GError **error);

/* apply.c and range.c fill Series.patches, Series.base and Series.base_commit. */
bool apply_mails(Series *series, const GPtrArray *mails, GError **error);
bool read_range(Series *series, GError **error);

/* series.c */
Series *series_new(const SeriesRequest *request);
Patch *add_patch(Series *series, PatchOrigin origin, const char *tree);
void series_note(Series *series, const char *format, ...) G_GNUC_PRINTF(2, 3);
