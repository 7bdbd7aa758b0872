host_sources += files('clean.c', 'collector.c', 'context.c', 'draft.c', 'extract.c', 'format_table.c', 'line_numbers.c', 'rule_files.c',
                      'known_issues.c', 'known_pattern.c', 'lines.c', 'names.c', 'overlap.c', 'pattern.c', 'rules.c',
                      'scan.c', 'settle.c', 'stream.c', 'triggers.c')
host_sources += files(
  'described/captures.c',
  'described/catalogue.c',
  'described/definitions.c',
  'described/description.c',
  'described/reading.c',
  'formats/apple_ips.c',
  'formats/dotnet.c',
  'formats/dotnet_runtime.c',
  'formats/go.c',
  'formats/hotspot.c',
  'formats/java.c',
  'formats/javacore.c',
  'formats/native.c',
  'formats/native_stack.c',
  'formats/openj9.c',
  'formats/prose.c',
  'formats/python.c',
  'formats/rust.c',
  'hints/details.c',
  'hints/hints.c',
  'formats/pytest.c',
)
host_dependencies += [dependency('libpcre2-8'), dependency('libarchive'),
                      compiler.find_library('iberty')]
subdir('causes')
