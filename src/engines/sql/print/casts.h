#pragma once

#include "engines/sql/print/call_writer.h"

namespace fireline::sql_print {

/// Whether every value of `from` is one of `to`, so that any server's plain cast is right.
bool IsWidening(const Type& from, const Type& to);

/// Spark's lenient reading of an integer, for a server whose own is strict.
Result<Sql> TextAsInteger(const CallWriter& writer, const Sql& text);

/// `cast` and `try_cast` on Trino, and the parts of them that other functions need.
Result<Sql> WriteTrinoCast(const CallWriter& writer);
/// To the call's type, from a string.
Result<Sql> TrinoCastFromText(const CallWriter& writer, const Sql& text);
Result<Sql> TrinoTextAsTimestamp(const CallWriter& writer, const Sql& text);
/// A double with no fraction as Java makes it an int or a bigint: clamped, and 0 for NaN.
Sql TrinoClamped(const CallWriter& writer, const Sql& whole, TypeId type);
Sql TrinoMicrosOf(const CallWriter& writer, const Sql& timestamp);
Sql TrinoTimestampAt(const CallWriter& writer, const Sql& micros);

}  // namespace fireline::sql_print
