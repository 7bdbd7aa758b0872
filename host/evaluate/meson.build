host_sources += files('database.c', 'scorecard.c', 'switches.c', 'tally.c', 'text.c')
