syncrules_module(template USES base input)
