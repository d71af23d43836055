syncrules_module(rollout USES base rules runtime snapshot prove chart stage plan)
