host_sources += files('examples.c', 'fit.c', 'fit_judge.c', 'labels.c', 'validate.c')
