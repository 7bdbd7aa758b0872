host_sources += files('advise.c', 'ask.c', 'commands.c', 'dispatch.c', 'engine.c', 'import.c',
                      'index.c', 'ingest.c', 'known.c', 'meter.c', 'projects.c', 'reader.c',
                      'refresh.c',
                      'renewal.c', 'respond.c', 'snapshot.c', 'upkeep.c', 'verdict.c')
