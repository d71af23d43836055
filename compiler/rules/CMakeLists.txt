syncrules_module(rules USES base pattern)
