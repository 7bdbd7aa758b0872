host_sources += files(
  'advice.c',
  'citing.c',
  'comment.c',
  'course.c',
  'links.c',
  'markup.c',
  'policy.c',
  'recurrences.c',
  'redact.c',
  'standing.c',
)
