host_sources += files(
  'clues.c',
  'code_names.c',
  'footprint.c',
  'ranking.c',
)
