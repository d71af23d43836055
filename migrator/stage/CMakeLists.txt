syncrules_module(stage USES base phrase rules migration WRAPS PkgConfig::sqlite PkgConfig::jansson)
file(GLOB queries CONFIGURE_DEPENDS sql/*.sql)
syncrules_embed(stage ${queries})
