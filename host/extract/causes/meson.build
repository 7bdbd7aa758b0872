host_sources += files('distinct.c', 'test_names.c')
