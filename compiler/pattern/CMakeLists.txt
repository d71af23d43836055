syncrules_module(pattern USES base)
