syncrules_module(rollout USES base json rules runtime snapshot prove chart migration plan ship)
