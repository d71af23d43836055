syncrules_module(rollout USES base rules runtime snapshot stage)
