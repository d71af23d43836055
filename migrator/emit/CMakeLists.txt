syncrules_module(emit USES base json rules input git helm stage WRAPS PkgConfig::git2)
syncrules_embed(emit templates/pull_request.md templates/page.html templates/page.css
                templates/report.html templates/report.css templates/report.js)
