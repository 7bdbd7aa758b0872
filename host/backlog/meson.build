host_sources += files('apart.c', 'clusters.c', 'resemblance.c', 'twins.c')
