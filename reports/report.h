/* Writes results in each output format. */
#pragma once

#include "model/model.h"

typedef struct {
    bool colour;
    bool list_unknown;
} TextStyle;

typedef struct {
    const Results *results;
    const Model *model; /* for the rules' texts; it may lack the rule of a stored finding */
    TextStyle style;
    Severity threshold; /* from which on a new finding fails the run */
} Report;

typedef struct {
    const char *name;
    void (*write)(const Report *report, GString *out);
} Format;

const Format *choose_format(const char *name, GError **error);

void report_text(const Report *report, GString *out);
void report_series_text(const Report *report, GString *out);
void report_map_text(const Report *report, GString *out);
void report_html(const Report *report, GString *out);
void report_mail(const Report *report, GString *out);
/* What was not analysed, and the summary. */
void report_summary(const Results *results, const TextStyle *style, GString *out);
void report_json(const Report *report, GString *out);
void report_sarif(const Report *report, GString *out);
void report_gitlab(const Report *report, GString *out);
void report_junit(const Report *report, GString *out);

void report_model_text(const Report *report, GString *out);
void report_model_json(const Report *report, GString *out);

void report_rule(const Rule *rule, GString *out);
void report_explanations(const Results *results, Where line, const TextStyle *style, GString *out);
/* For a patch that fixes these findings. */
void write_commit_message(const GPtrArray *fixed, const char *arch, GString *out);

/* text.c, for the other text reports. */
void write_finding(const Finding *finding, const TextStyle *style, GString *out);
void write_line(Where where, Severity severity, const char *text, const TextStyle *style,
                GString *out);
void write_notes(const GArray *notes, Severity severity, const char *indent, const TextStyle *style,
                 GString *out);
/* A line, or nothing if the text is NULL. */
void write_labelled(const char *label, const char *text, GString *out);
/* "a, b, c" */
const char *listed(const GPtrArray *names);
/* "1 file", "2 files" */
const char *counted(unsigned count, const char *noun);
void write_place(Where where, const TextStyle *style, GString *out);
/* Control characters in a user's file names must not reach the terminal. */
void write_plain(const char *text, GString *out);
