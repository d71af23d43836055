syncrules_module(refresh USES base rules input prove chart stage plan emit)
