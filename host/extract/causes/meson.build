host_sources += files('attribution.c', 'cues.c', 'digest.c', 'distinct.c', 'fold.c', 'guess.c',
                      'job.c', 'marks.c', 'steps.c', 'test_names.c')
