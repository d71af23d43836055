syncrules_module(rules USES base pattern)
syncrules_embed(rules codes.txt)
