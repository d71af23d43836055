syncrules_module(stage USES base phrase rules chart WRAPS PkgConfig::sqlite)
file(GLOB queries CONFIGURE_DEPENDS sql/*.sql)
syncrules_embed(stage ${queries})
