syncrules_module(ship USES base json helm chart migration publish emit pages plan)
