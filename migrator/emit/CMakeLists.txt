syncrules_module(emit USES base rules input WRAPS PkgConfig::jansson PkgConfig::git2)
syncrules_embed(emit templates/pull_request.md)
