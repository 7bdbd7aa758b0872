host_sources += files(
  'code_names.c',
  'commit_graph.c',
  'footprint.c',
  'ranking.c',
  'suspects.c',
  'symptoms.c',
)
