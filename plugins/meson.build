# Each plugin builds to build/plugins/NAME/NAME.so.
plugin_modules = []

subdir('common')
subdir('github')
subdir('jenkins')
subdir('mailing-list')
subdir('jira')
