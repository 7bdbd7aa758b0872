host_sources += files(
  'builds_api.c', 'submitted_run.c',
  'access.c', 'actions.c', 'actions_api.c', 'dashboard.c', 'form.c', 'metrics.c', 'question.c',
  'routes.c', 'survey.c', 'triage_api.c', 'html/assets.c', 'html/charts.c', 'html/comment.c',
  'html/formats.c', 'html/template.c', 'pages/accuracy.c', 'pages/duplicates.c',
  'pages/failure.c', 'pages/failure_list.c', 'pages/failures.c', 'pages/history.c',
  'pages/inbox.c', 'pages/paging.c', 'pages/parts.c', 'pages/period.c', 'pages/report.c',
  'pages/search.c', 'pages/sources.c', 'pages/stacks.c', 'pages/today.c', 'search/find.c',
  'search/search_query.c')
host_dependencies += [dependency('md4c-html')]
subdir('assets')
