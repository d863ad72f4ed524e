// Recognises secrets and personal data by English and Chinese names and comments.
#pragma once

#include "sql/catalog.hpp"

namespace sqlscout::sql {

// Credentials, tokens, card and national ID numbers, session payloads and the values of settings tables.
bool looks_secret(const Table& table, const Column& column);

// Phone numbers, e-mail and street addresses.
bool looks_personal(const Column& column);

}  // namespace sqlscout::sql
