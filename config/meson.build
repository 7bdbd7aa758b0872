install_data('weights.json', 'languages.gitattributes', 'repositories.conf.in',
             install_dir: data_dir)
install_data('dotnet.conf', 'openj9.conf', 'openjdk.conf', install_dir: data_dir / 'examples')
install_subdir('rules', install_dir: data_dir)
install_subdir('formats', install_dir: data_dir)
install_subdir('hints', install_dir: data_dir)
