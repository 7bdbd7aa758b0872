host_sources += files(
  'code_keys.c',
  'commit_graph.c',
  'footprint.c',
  'ranking.c',
  'suspects.c',
  'symptoms.c',
)
