syncrules_module(commands USES lint audit emit pages plan ship rollout sites cli)
target_compile_definitions(commands PRIVATE SYNCRULES_VERSION="${PROJECT_VERSION}")
file(GLOB templates CONFIGURE_DEPENDS audit/templates/* migrate/report/templates/*)
syncrules_embed(commands ${templates})
