host_sources += files(
  'duplicates.c',
  'explain.c',
  'failure_reasons.c',
  'likeness.c',
  'naming.c',
  'pairs.c',
  'sightings.c',
  'text_reasons.c',
  'verdict.c',
)
