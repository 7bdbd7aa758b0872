host_sources += files(
  'calibration.c',
  'network.c',
  'weights.c',
)
