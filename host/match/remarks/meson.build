host_sources += files(
  'prose.c',
  'references.c',
  'remarks.c',
  'statements.c',
)
