/* What the commands that deal with the other engines than flow share. */
#pragma once

#include "cli/cli.h"
#include "external/external.h"

/* engines.c */
bool make_external_request(const Session *session, ExternalRequest *request, GError **error);

/*
 * fix.c: gives Finding.diff to each new finding whose remedy passes a second check, and appends
 * one patch with them all. The session sees the fixed files afterwards.
 */
bool fix_findings(Session *session, Results *results, GString *patch, GError **error);
