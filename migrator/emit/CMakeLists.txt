syncrules_module(emit USES base rules input stage WRAPS PkgConfig::jansson PkgConfig::git2)
syncrules_embed(emit templates/pull_request.md
                templates/report.html templates/report.css templates/report.js)
