# Linked into each plugin that uses it. Like them, it sees only the public header.
plugin_common = declare_dependency(
  link_with: static_library('plugin-common',
    'build_ledger.c', 'flow.c', 'payload.c', 'request.c', 'site.c',
    dependencies: [plugin_api, glib, jansson],
    include_directories: '..',
    gnu_symbol_visibility: 'hidden',
    pic: true),
  include_directories: '..',
  dependencies: [plugin_api, glib, jansson])
