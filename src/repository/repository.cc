#include "repository/repository.h"

#include "core/error.h"

namespace fireline::repository {

RepositoryName ParseRepositoryName(const std::string& text) {
  constexpr std::string_view kTable = "table:";
  if (text.starts_with(kTable)) return {true, text.substr(kTable.size())};
  return {false, text};
}

Result<std::unique_ptr<Repository>> OpenRepository(const RepositoryName& name, SqlSession* session,
                                                   const std::stop_token& stop) {
  if (!name.is_table) return OpenFileRepository(name.name, stop);
  if (session == nullptr || session->settings().dialect != Dialect::kSpark)
    return UsageError("the repository table:{} needs --engine sc://HOST:PORT", name.name);
  return OpenTableRepository(name.name, *session);
}

}  // namespace fireline::repository
