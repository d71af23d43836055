syncrules_module(emit USES base json rules input helm migration)
