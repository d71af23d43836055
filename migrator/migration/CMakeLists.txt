syncrules_module(migration USES base phrase rules helm chart WRAPS PkgConfig::jansson)
