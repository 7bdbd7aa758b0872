/* Whose fault a failure in a pull request's run is. Doubt goes to the pull request: telling an
 * author "not yours" wrongly is how a break gets merged. */
#pragma once

#include "match/state.h"

Blame blame_of(const Matcher *matcher, const Report *build, const Signature *signature);
