syncrules_module(plan USES base rules input reference prove chart migration owners)
