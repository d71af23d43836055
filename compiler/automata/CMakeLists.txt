syncrules_module(automata USES base pattern)
