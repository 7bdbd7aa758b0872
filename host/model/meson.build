host_sources += files('error.c', 'failure.c', 'fields.c', 'project.c', 'reason.c', 'report.c',
                      'signature.c', 'text.c', 'timestamp.c', 'triage.c')
