syncrules_module(git USES base input WRAPS PkgConfig::git2)
