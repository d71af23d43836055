syncrules_module(sites USES base git history load publish plan rollout)
