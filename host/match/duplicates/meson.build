host_sources += files(
  'duplicates.c',
  'explain.c',
  'likeness.c',
  'pairs.c',
)
