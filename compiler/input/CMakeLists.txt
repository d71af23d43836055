syncrules_module(input USES base rules WRAPS PkgConfig::yaml PkgConfig::git2)
