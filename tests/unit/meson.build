# Each folder adds [name, sources] pairs. G_TEST_SRCDIR is the project's root.
unit_tests = []

subdir('model')
subdir('extract')
subdir('patch')
subdir('match')
subdir('evaluate')
subdir('reply')
subdir('host')

foreach unit : unit_tests
  test(unit[0], executable('test-' + unit[0], unit[1], dependencies: host),
    env: {'G_TEST_SRCDIR': meson.project_source_root()},
    protocol: 'tap', timeout: 120)
endforeach
