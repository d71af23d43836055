syncrules_module(audit_report USES base rules audit phrase emit)
syncrules_embed(audit_report templates/audit.md templates/audit.html templates/audit.css
                templates/audit.js)
