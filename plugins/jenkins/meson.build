plugin_modules += shared_module('jenkins',
  'address.c', 'build.c', 'changes.c', 'checkouts.c', 'description.c', 'evidence.c', 'facts.c',
  'fetch.c', 'jenkins.c', 'job.c', 'junit.c', 'plugin.c', 'poll.c', 'reading.c', 'test_report.c',
  'webhook.c',
  dependencies: plugin_common,
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugin_dir)
