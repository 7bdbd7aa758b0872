# It needs only GLib, so that plugins can link it too.
patch_functions = declare_dependency(
  link_with: static_library('patch-functions', 'patch_functions.c',
    dependencies: glib,
    gnu_symbol_visibility: 'hidden',
    pic: true),
  include_directories: '.')
host_dependencies += patch_functions
