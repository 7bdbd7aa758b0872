host_sources += files('evidence.c', 'judge.c', 'messages.c', 'stacks.c')
