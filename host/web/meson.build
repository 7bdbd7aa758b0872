host_sources += files('dashboard.c', 'evaluator.c', 'metrics.c', 'routes.c', 'triage_api.c',
                      'html/assets.c', 'html/charts.c', 'html/comment.c', 'html/formats.c',
                      'html/template.c', 'pages/accuracy.c', 'pages/failure.c', 'pages/failures.c',
                      'pages/inbox.c', 'pages/parts.c', 'pages/report.c', 'pages/search.c',
                      'pages/sources.c')
host_dependencies += [dependency('md4c-html')]
subdir('assets')
host_sources += files('../store/search_words.c')
