syncrules_module(plan USES base rules input prove chart stage owners)
