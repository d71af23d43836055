syncrules_module(refresh USES base rules input prove chart plan emit)
