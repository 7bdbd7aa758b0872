host_sources += files('evidence.c', 'judge.c')
