host_sources += files(
  'advice.c',
  'comment.c',
  'links.c',
  'markup.c',
  'policy.c',
  'recurrences.c',
  'redact.c',
  'standing.c',
)
