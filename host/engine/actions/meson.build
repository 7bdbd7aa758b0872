host_sources += files(
  'advice.c',
  'builds.c',
  'excerpt.c',
  'filing.c',
  'filing_choice.c',
  'labels.c',
  'own_comment.c',
  'pull_request.c',
  'regression.c',
  'requests.c',
  'rerun.c',
  'writing.c',
)
