/* What people have said against two issues being one. */
#pragma once

#include "store/store.h"

/* Whether someone rejected their link, or split one of them from the failure that they shared. */
gboolean issues_are_kept_apart(Store *store, const Report *one, const Report *other);
