#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engines/sql/session.h"
#include "repository/runs.h"

namespace fireline::repository {

/// One of Deequ's metrics repositories.
class Repository {
 public:
  virtual ~Repository() = default;

  /// A key may come more than once, and then its later entries win. Returns false if the
  /// repository has yet to be made.
  virtual Result<bool> Load(const RunVisitor& visit) = 0;

  /// Fails if a save is bound to.
  virtual Status CheckWritable() = 0;

  /// Whole or not at all, and safe beside other processes that do the same.
  virtual Status Save(const Run& run) = 0;
};

/// `table:NAME`, or else a file.
RepositoryName ParseRepositoryName(const std::string& text);

/// Reads nothing yet. `session` may be null. A usage error if the repository is out of reach: a
/// table without Spark, or a file in an object store.
Result<std::unique_ptr<Repository>> OpenRepository(const RepositoryName& name, SqlSession* session,
                                                   const std::stop_token& stop);

/// Takes a path or a `file:` URL.
Result<std::unique_ptr<Repository>> OpenFileRepository(const std::string& path,
                                                       const std::stop_token& stop);

/// The session must be Spark's, and outlive the repository.
Result<std::unique_ptr<Repository>> OpenTableRepository(const std::string& name,
                                                        SqlSession& session);

}  // namespace fireline::repository
