project('crashmatch', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=release', 'libdir=lib'])

add_project_arguments('-D_GNU_SOURCE', '-fno-math-errno', language: 'c')
compiler = meson.get_compiler('c')

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
jansson = dependency('jansson')
plugin_api = declare_dependency(include_directories: 'host/include')

plugin_dir = get_option('libdir') / 'crashmatch'
data_dir = get_option('datadir') / 'crashmatch'

subdir('host')
if get_option('b_sanitize') == 'thread'
  subdir('tests/tsan')
endif

# The sanitizers bring an allocator of their own.
allocator = get_option('b_sanitize') == 'none' ? compiler.find_library('mimalloc') : []
crashmatch = executable('crashmatch', cli_sources, dependencies: [allocator, host],
  link_args: '-Wl,--undefined=mi_malloc', install: true)

subdir('plugins')
subdir('config')
subdir('contrib')
if get_option('tests')
  subdir('tests')
endif
