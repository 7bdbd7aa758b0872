host_sources += files('git.c', 'range.c')
