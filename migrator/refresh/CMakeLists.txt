syncrules_module(refresh USES base rules input prove helm chart stage plan emit)
