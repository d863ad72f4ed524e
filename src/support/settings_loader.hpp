// Gathers Settings from flags, variables and the settings file, which beat each other in that order.
#pragma once

#include <map>
#include <string>

#include "support/settings.hpp"

namespace sqlscout {

using NamedValues = std::map<std::string, std::string>;

// `flags` are under their full names: "--max-rows", "--config". No file is read unless a flag or variable names it.
// `settings` holds the defaults.
Settings load_settings(const NamedValues& flags, const NamedValues& environment, Settings settings = {});

NamedValues current_environment();

// The variables from which a child sqlscout loads exactly these settings. Those at their default are present and
// empty, which hides whatever the child would otherwise inherit.
NamedValues settings_as_environment(const Settings& settings);

}  // namespace sqlscout
