host_dependencies += dependency('libpcre2-8')
host_sources += files('learn.c', 'matcher.c', 'replay.c', 'snapshot.c')

subdir('duplicates')
subdir('facts')
subdir('index')
subdir('remarks')
subdir('scoring')
subdir('suggestions')
