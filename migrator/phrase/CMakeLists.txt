syncrules_module(phrase USES base json)
syncrules_embed(phrase catalogues/en.txt catalogues/zh.txt)
