syncrules_module(pages USES base phrase template migration)
syncrules_embed(pages page.html page.css)
