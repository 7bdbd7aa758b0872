host_sources += files('clusters.c', 'twins.c')
