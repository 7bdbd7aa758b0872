host_sources = []
host_dependencies = [glib, jansson, plugin_api, compiler.find_library('m'), dependency('threads')]

# Paths are relative to the program, so that an installed tree can be moved.
relative = [find_program('realpath'), '-m', '--relative-to']
bin_dir = get_option('prefix') / get_option('bindir')
build_config = configuration_data()
build_config.set_quoted('CRASHMATCH_VERSION', meson.project_version())
foreach name, ends : {
  'DATA_FROM_BUILD': [meson.project_build_root(), meson.project_source_root() / 'config'],
  'DATA_FROM_BIN': [bin_dir, get_option('prefix') / data_dir],
  'PLUGINS_FROM_BIN': [bin_dir, get_option('prefix') / plugin_dir],
}
  build_config.set_quoted(name, run_command(relative, ends, check: true).stdout().strip())
endforeach
configure_file(output: 'build_config.h', configuration: build_config)

subdir('model')
subdir('extract')
subdir('patch')
subdir('git')
subdir('match')
subdir('train')
subdir('evaluate')
subdir('store')
subdir('reply')
subdir('engine')
subdir('backlog')
subdir('runtime')
subdir('web')
subdir('cli')

host = declare_dependency(
  link_with: static_library('host', host_sources, dependencies: host_dependencies),
  include_directories: '.',
  dependencies: host_dependencies)
