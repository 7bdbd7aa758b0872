plugin_modules += shared_module('jira',
  'audit.c', 'batch.c', 'fetch.c', 'issue.c', 'jira.c', 'plugin.c', 'poll.c', 'search.c',
  dependencies: plugin_common,
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugin_dir)
