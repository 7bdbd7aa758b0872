host_sources += files('clusters.c', 'resemblance.c', 'twins.c')
