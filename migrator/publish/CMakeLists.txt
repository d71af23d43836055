syncrules_module(publish USES base input git WRAPS PkgConfig::git2)
