// Members of a request's _meta by which a host tells the audit log why a tool was called.
#pragma once

namespace sqlscout {

inline constexpr const char* question_meta_key = "sqlscout/question";
inline constexpr const char* conversation_meta_key = "sqlscout/conversation";

}  // namespace sqlscout
