npud_library(npud_config . npud_collectors npud_log_analysis nlohmann_json::nlohmann_json)
