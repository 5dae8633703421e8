/* What a header gives to the files that include it. Its comments, its spacing and the bodies of its
 * inline functions are no part of that, so those files need no new parse after an edit to them. */
#pragma once

#include "front/glossary.h"

Digest interface_digest(Digest seed, const Glossary *header);
