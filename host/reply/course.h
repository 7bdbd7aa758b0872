/* A failure's course so far, in words. */
#pragma once

#include "model/failure.h"
#include "reply/markup.h"

/* How often and where it has been seen, as sentences that each start with a space. Writes nothing
 * for one that has been seen too seldom to tell. */
void write_course(Writer *writer, const Failure *failure);
/* What a signature is called where it stands alone. */
const char *signature_label(const Signature *signature);
/* Its label and first frames, in a fence. */
void write_signature(Writer *writer, const Signature *signature);
