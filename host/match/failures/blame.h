/* Whose fault a failure in a pull request's run is. Doubt goes to the pull request: telling an
 * author "not yours" wrongly is how a break gets merged. */
#pragma once

#include "match/state.h"

/* `failure` is 0 for one that the catalogue does not hold. */
Blame blame_of(const Matcher *matcher, guint32 failure, const Report *build,
               const Signature *signature);
