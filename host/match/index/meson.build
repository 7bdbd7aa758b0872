host_sources += files(
  'arena.c',
  'groups.c',
  'index.c',
  'query.c',
  'retrieve.c',
)
