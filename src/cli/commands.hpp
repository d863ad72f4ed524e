// The subcommands, one source file each. main.cpp fills in their options; they return the exit code, or throw Error.
#pragma once

#include "support/settings.hpp"

namespace sqlscout::cli {

struct ServeOptions {};
int run_serve(const ServeOptions& options, const Settings& settings);

struct AskOptions {
  std::string question;
  std::string mcp_config;
};
int run_ask(const AskOptions& options, const Settings& settings);

struct NotesOptions {
  std::string action;  // "init" or "check".
  std::string folder;
};
int run_notes(const NotesOptions& options, const Settings& settings);

struct DemoOptions {
  std::string question;
  bool serve = false;
};
int run_demo(const DemoOptions& options, const Settings& settings);

}  // namespace sqlscout::cli
