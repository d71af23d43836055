syncrules_module(prove USES base pattern automata rules reference)
