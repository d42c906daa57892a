# Every library comes from the environment of environment.yml.
find_package(AdbcDriverManager REQUIRED)
find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cpr REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(NLopt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(ICONV_LIBRARY iconv REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_library(RDKAFKA_LIBRARY rdkafka REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

add_library(fireline_dependencies INTERFACE)
target_link_libraries(
  fireline_dependencies
  INTERFACE AdbcDriverManager::adbc_driver_manager_shared
            Arrow::arrow_shared
            Parquet::parquet_shared
            cpr::cpr
            fmt::fmt
            hwy::hwy
            hwy::hwy_contrib
            nlohmann_json::nlohmann_json
            NLopt::nlopt
            OpenSSL::SSL
            simdjson::simdjson
            SQLite3::SQLite3
            Threads::Threads
            yaml-cpp::yaml-cpp
            ${ICONV_LIBRARY}
            ${PCRE2_LIBRARY}
            ${RDKAFKA_LIBRARY}
            ${UTF8PROC_LIBRARY})
# gRPC names some eighty libraries, and each that we list slows every symbol's lookup at start-up.
target_link_options(fireline_dependencies INTERFACE LINKER:--as-needed)
