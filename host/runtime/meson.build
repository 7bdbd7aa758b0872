host_sources += files('allow_list.c',
                      'bot.c', 'config.c', 'config_outline.c', 'loop_queue.c', 'engine_thread.c',
                      'extraction.c', 'headers.c', 'health.c',
                      'hooks.c', 'http_client.c', 'http_server.c',
                      'lane.c', 'lane_types.c', 'loader.c', 'log.c', 'paths.c', 'services.c',
                      'settings.c', 'setup.c', 'source.c', 'submit_source.c', 'sync.c', 'task.c', 'text_file.c',
                      'transfer.c')
host_dependencies += [dependency('libuv'), dependency('libcurl'), dependency('libmicrohttpd'),
                      dependency('libconfuse'), dependency('dl')]
