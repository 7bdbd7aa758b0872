host_sources += files(
  'arena.c',
  'array.c',
  'groups.c',
  'index.c',
  'query.c',
  'retrieve.c',
)
