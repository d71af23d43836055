syncrules_module(sites USES base git load publish plan rollout)
