executable('generate-history', files('generator/defect.c', 'generator/main.c', 'generator/random.c'),
  dependencies: host)
executable('fit-suspects', 'fit_suspects.c', dependencies: host)
