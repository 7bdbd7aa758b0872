host_sources += files(
  'activity.c',
  'ballot.c',
  'classifier.c',
  'codeowners.c',
  'owners.c',
  'project_rules.c',
  'reporter.c',
  'suggestions.c',
  'votes.c',
  'word_votes.c',
)
