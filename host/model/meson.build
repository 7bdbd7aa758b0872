host_sources += files(
  'decision.c', 'error.c', 'failure.c', 'fields.c', 'project.c', 'reason.c', 'report.c',
  'signature.c', 'text.c', 'timestamp.c', 'triage.c', 'versions.c',
)
