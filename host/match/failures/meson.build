host_sources += files(
  'blame.c',
  'catalogue.c',
  'changes.c',
  'clusters.c',
  'findings.c',
  'issues.c',
  'joining.c',
  'pattern.c',
  'rulings.c',
  'runs.c',
  'sample.c',
  'standing.c',
)
